// Starts `otdsl lsp`, and keeps it told of the open .ot files.
const vscode = require("vscode");
const { connect } = require("./connection");
const features = require("./features");

let running = [];

function stop() {
  running.forEach((each) => each.dispose());
  running = [];
}

async function start(output) {
  stop();
  const { workspace, window } = vscode, settings = workspace.getConfiguration("otdsl");
  const problems = vscode.languages.createDiagnosticCollection("otdsl"), hints = new vscode.EventEmitter();
  const connection = connect(settings.get("command"), require("os").homedir(), {
    handlers: {
      "textDocument/publishDiagnostics": ({ uri, diagnostics }) =>
        problems.set(vscode.Uri.parse(uri), diagnostics.map(features.diagnostic)),
      "workspace/inlayHint/refresh": () => hints.fire(),
      "window/showMessage": ({ message }) => output.appendLine(message),
    },
    log: (text) => output.append(text),
    async ended(reason) {
      stop();
      const advice = "If otdsl has moved, run `otdsl editor vscode` again.";
      if (await window.showErrorMessage(`otdsl is not running: ${reason}. ${advice}`, "Restart")) start(output);
    },
  });
  const mine = (running = [problems, hints, { dispose: connection.stop }]);
  const { result } = await connection.request("initialize", {
    processId: process.pid,
    workspaceFolders: workspace.workspaceFolders?.map(({ uri, name }) => ({ uri: uri.toString(), name })),
    initializationOptions: { maxCandidates: settings.get("maxCandidates") },
    capabilities: {
      workspace: { inlayHint: { refreshSupport: true } },
      textDocument: { completion: { completionItem: { snippetSupport: true } } },
    },
  });
  if (!result || running !== mine) return;
  connection.notify("initialized", {});

  const tell = (method, more) => (document) => {
    const identity = { uri: document.uri.toString(), version: document.version };
    if (document.languageId === "ot") connection.notify(`textDocument/${method}`, more(identity, document.getText()));
  };
  const opened = tell("didOpen", (identity, text) => ({ textDocument: { ...identity, languageId: "ot", text } }));
  const changed = tell("didChange", (textDocument, text) => ({ textDocument, contentChanges: [{ text }] }));
  const written = (uri) =>
    connection.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uri.toString(), type: 2 }] });
  const watcher = workspace.createFileSystemWatcher("**/*.{ot,tsv,csv,txt,xlsx,xls,ods}");
  workspace.textDocuments.forEach(opened);
  running.push(
    watcher,
    ...[watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete].map((event) => event(written)),
    workspace.onDidOpenTextDocument(opened),
    workspace.onDidChangeTextDocument((event) => event.contentChanges.length && changed(event.document)),
    workspace.onDidCloseTextDocument(tell("didClose", ({ uri }) => ({ textDocument: { uri } }))),
    ...features.register(connection, result.capabilities, hints.event),
  );
}

exports.activate = function ({ subscriptions }) {
  const output = vscode.window.createOutputChannel("otdsl");
  subscriptions.push(
    output,
    vscode.commands.registerCommand("otdsl.restart", () => start(output)),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("otdsl") && start(output)),
  );
  return start(output);
};
exports.deactivate = stop;
