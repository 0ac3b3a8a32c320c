// Each of VS Code's providers passes its question to the server. The protocol counts kinds from 1, and VS Code from 0.
const vscode = require("vscode");

const position = ({ line, character }) => new vscode.Position(line, character);
const range = ({ start, end }) => new vscode.Range(position(start), position(end));
const location = (found) => new vscode.Location(vscode.Uri.parse(found.uri), range(found.range));
const textEdit = (edit) => new vscode.TextEdit(range(edit.range), edit.newText);
const at = ({ line, character }) => ({ position: { line, character } });
const over = ({ start, end }) => ({ range: { start: at(start).position, end: at(end).position } });

function workspaceEdit({ changes }) {
  const edit = new vscode.WorkspaceEdit();
  for (const [uri, edits] of Object.entries(changes)) edit.set(vscode.Uri.parse(uri), edits.map(textEdit));
  return edit;
}

function symbol({ name, detail, kind, range: whole, selectionRange, children }) {
  const made = new vscode.DocumentSymbol(name, detail ?? "", kind - 1, range(whole), range(selectionRange));
  return Object.assign(made, { children: children.map(symbol) });
}

function completion({ label, kind, detail, textEdit: edit, insertTextFormat, additionalTextEdits, ...rest }) {
  const shown = kind === 1 ? { label, description: detail } : label; // a symbol is found by its name, so show that
  return Object.assign(new vscode.CompletionItem(shown, kind - 1), rest, {
    detail,
    range: range(edit.range),
    insertText: insertTextFormat === 2 ? new vscode.SnippetString(edit.newText) : edit.newText,
    additionalTextEdits: additionalTextEdits?.map(textEdit),
  });
}

exports.diagnostic = function ({ range: place, message, severity, code, source, relatedInformation = [] }) {
  return Object.assign(new vscode.Diagnostic(range(place), message, severity - 1), {
    code,
    source,
    relatedInformation: relatedInformation.map(
      (each) => new vscode.DiagnosticRelatedInformation(location(each.location), each.message),
    ),
  });
};

exports.register = function (connection, capabilities, onDidChangeInlayHints) {
  const { languages } = vscode, ot = { language: "ot" }, OUTDATED = -32801;
  const legend = capabilities.semanticTokensProvider.legend;

  async function ask(method, document, params, convert) {
    const textDocument = { uri: document.uri.toString() };
    const { result, error } = await connection.request(`textDocument/${method}`, { textDocument, ...params });
    if (error) throw error.code === OUTDATED ? new vscode.CancellationError() : new Error(error.message);
    return Array.isArray(result) ? result.map(convert) : result && convert(result);
  }

  return [
    languages.registerHoverProvider(ot, {
      provideHover: (document, place) =>
        ask("hover", document, at(place), (found) => new vscode.Hover(found.contents.value, range(found.range))),
    }),
    languages.registerCompletionItemProvider(
      ot,
      {
        async provideCompletionItems(document, place, _, { triggerKind, triggerCharacter }) {
          const context = { triggerKind: triggerKind + 1, triggerCharacter };
          const items = (await ask("completion", document, { ...at(place), context }, completion)) ?? [];
          // The symbols on offer change in mid-word, at a backslash, so VS Code must ask again at each key.
          return new vscode.CompletionList(items, items[0]?.kind === vscode.CompletionItemKind.Text);
        },
      },
      ...capabilities.completionProvider.triggerCharacters,
    ),
    languages.registerCodeActionsProvider(ot, {
      provideCodeActions: (document, place) =>
        ask("codeAction", document, { ...over(place), context: { diagnostics: [] } }, (fix) =>
          Object.assign(new vscode.CodeAction(fix.title, vscode.CodeActionKind.QuickFix), {
            edit: workspaceEdit(fix.edit),
            isPreferred: fix.isPreferred,
            diagnostics: fix.diagnostics.map(exports.diagnostic),
          }),
        ),
    }),
    languages.registerInlayHintsProvider(ot, {
      onDidChangeInlayHints,
      provideInlayHints: (document, place) =>
        ask("inlayHint", document, over(place), (hint) =>
          Object.assign(new vscode.InlayHint(position(hint.position), hint.label), { paddingLeft: true }),
        ),
    }),
    languages.registerDefinitionProvider(ot, {
      provideDefinition: (document, place) => ask("definition", document, at(place), location),
    }),
    languages.registerReferenceProvider(ot, {
      provideReferences: (document, place, context) => ask("references", document, { ...at(place), context }, location),
    }),
    languages.registerRenameProvider(ot, {
      prepareRename: (document, place) => ask("prepareRename", document, at(place), range),
      provideRenameEdits: (document, place, newName) => ask("rename", document, { ...at(place), newName }, workspaceEdit),
    }),
    languages.registerDocumentSymbolProvider(ot, {
      provideDocumentSymbols: (document) => ask("documentSymbol", document, {}, symbol),
    }),
    languages.registerDocumentSemanticTokensProvider(
      ot,
      {
        provideDocumentSemanticTokens: (document) =>
          ask("semanticTokens/full", document, {}, ({ data }) => new vscode.SemanticTokens(Uint32Array.from(data))),
      },
      new vscode.SemanticTokensLegend(legend.tokenTypes, legend.tokenModifiers),
    ),
    languages.registerDocumentFormattingEditProvider(ot, {
      provideDocumentFormattingEdits: (document, options) => ask("formatting", document, { options }, textEdit),
    }),
  ];
};
