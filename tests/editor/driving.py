"""An editor for the tests: pytest-lsp's client, over stdio, with its own arithmetic for positions."""

import asyncio
import re
from contextlib import asynccontextmanager
from itertools import count

from lsprotocol import types as lsp
from pytest_lsp import ClientServerConfig, client_capabilities

from otdsl.editor.installers.packages import COMMAND

DEVOICING = """\
alphabet ipa { p b t d n ɛ ə }
gen {
  change voice of obstruent
  parse σ as (C) V (C)
}
define voiced: [+voice] obstruent
// Every syllable starts with a consonant.
constraint ONSET aka Ons: mark every σ without an onset
constraint *VOICED:       mark every voiced
constraint ID-ONSET:      mark every onset differing in voice from a correspondent
use IDENT(voice)
lexicon { suffix PL /ən/ }
rank Ons, ID-ONSET >> *VOICED >> IDENT(voice)
expect /bɛd/ -> [bɛt]
expect /bɛd/ + PL -> [bɛ.dən]
"""
BYTES = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, client, encoding):
        self.client, self.encoding, self.texts, self.versions = client, encoding, {}, count(1)
        self.uri = None

    @property
    def text(self):
        return self.texts[self.uri]

    @property
    def document(self):
        return lsp.TextDocumentIdentifier(self.uri)

    def send(self, path, text):
        self.uri, version = path.as_uri() if hasattr(path, "as_uri") else path, next(self.versions)
        if self.uri in self.texts:
            document = lsp.VersionedTextDocumentIdentifier(version, self.uri)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        else:
            item = lsp.TextDocumentItem(self.uri, "ot", version, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        self.texts[self.uri] = text

    async def write(self, path, text):
        self.send(path, text)
        return await self.diagnostics()

    async def diagnostics(self):
        """Hints come only when GEN has run, and by the answer to a second request the diagnostics are out."""
        await self.hints()
        await self.hints()
        return list(self.client.diagnostics[self.uri])

    def close(self):
        for uri in self.texts:
            self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(lsp.TextDocumentIdentifier(uri)))
        self.texts = {}

    def at(self, marked):
        """The position of the ‸ in a piece of the text."""
        before = self.text[: self.text.index(marked.replace("‸", "")) + marked.index("‸")]
        codec, size = BYTES[self.encoding]
        *above, line = re.split(r"\r?\n", before)
        return lsp.Position(len(above), len(line.encode(codec)) // size)

    def offset(self, text, position):
        codec, size = BYTES[self.encoding]
        lines = text.split("\n")
        start = sum(len(line) + 1 for line in lines[: position.line])
        return start + len(lines[position.line].encode(codec)[: position.character * size].decode(codec))

    def under(self, place, text=None):
        text = text or self.text
        return text[self.offset(text, place.start) : self.offset(text, place.end)]

    def applied(self, edits, text=None):
        text = text or self.text
        for edit in sorted(edits, key=lambda edit: (edit.range.start.line, edit.range.start.character), reverse=True):
            text = (
                text[: self.offset(text, edit.range.start)] + edit.new_text + text[self.offset(text, edit.range.end) :]
            )
        return text

    async def hints(self):
        everywhere = lsp.Range(lsp.Position(0, 0), lsp.Position(10**6, 0))
        return await self.client.text_document_inlay_hint_async(lsp.InlayHintParams(self.document, everywhere))

    async def hover(self, marked):
        found = await self.client.text_document_hover_async(lsp.HoverParams(self.document, self.at(marked)))
        return found and found.contents.value.replace("\\", "")

    async def complete(self, marked):
        found = await self.client.text_document_completion_async(lsp.CompletionParams(self.document, self.at(marked)))
        return {item.filter_text or item.label: item for item in found}

    async def fixes(self, found):
        params = lsp.CodeActionParams(self.document, found.range, lsp.CodeActionContext([found]))
        actions = await self.client.text_document_code_action_async(params)
        return {action.title: self.applied(action.edit.changes[self.uri]) for action in actions}

    async def rename(self, marked, name):
        edit = await self.client.text_document_rename_async(lsp.RenameParams(self.document, self.at(marked), name))
        return edit.changes


@asynccontextmanager
async def started(encoding="utf-16", **options):
    client = await ClientServerConfig(server_command=list(COMMAND)).start()
    capabilities = client_capabilities("visual-studio-code")
    capabilities.general.position_encodings = [encoding]
    capabilities.workspace.did_change_watched_files = capabilities.workspace.inlay_hint = None
    result = await client.initialize_session(lsp.InitializeParams(capabilities, initialization_options=options))
    assert result.capabilities.position_encoding == encoding
    try:
        yield Editor(client, encoding)
        assert not client.messages
    finally:
        await asyncio.wait_for(client.shutdown_session(), 30)
        await client.stop()
