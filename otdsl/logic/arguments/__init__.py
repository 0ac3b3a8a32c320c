"""What observed forms show about a ranking, also where their structure is hidden."""
