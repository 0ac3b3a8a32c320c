"""Tables in OTSoft's layout, and in the like layouts of OT-Help, maxent.ot, HGR and OTWorkplace."""
