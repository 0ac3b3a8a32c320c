// JSON-RPC with a child process. With no package to fetch, `otdsl editor vscode` can pack the extension without Node.
const { spawn } = require("child_process");

exports.connect = function ([program, ...parameters], cwd, { handlers, log, ended }) {
  const child = spawn(program, parameters, { cwd, windowsHide: true });
  const waiting = new Map();
  let buffer = Buffer.alloc(0), count = 0, open = true;

  function send(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    if (open) child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  function receive({ id, method, params, result, error }) {
    if (method) {
      handlers[method]?.(params);
      if (id !== undefined) send({ id, result: null });
    } else {
      waiting.get(id)?.({ result, error });
      waiting.delete(id);
    }
  }

  function close(reason) {
    if (!open) return;
    open = false;
    waiting.forEach((settle) => settle({}));
    if (reason) ended(reason);
  }

  child.stdout.on("data", (chunk) => {
    buffer = Buffer.concat([buffer, chunk]);
    for (let gap; (gap = buffer.indexOf("\r\n\r\n")) >= 0; ) {
      const end = gap + 4 + Number(/Content-Length: (\d+)/i.exec(buffer.toString("ascii", 0, gap))?.[1] ?? 0);
      if (buffer.length < end) break;
      const body = buffer.toString("utf8", gap + 4, end);
      buffer = buffer.subarray(end);
      if (body) receive(JSON.parse(body));
    }
  });
  child.stderr.on("data", (chunk) => log(String(chunk)));
  child.stdin.on("error", (problem) => log(`${problem.message}\n`));
  child.on("error", (problem) => close(problem.message));
  child.on("exit", (status, signal) => close(`it ended with ${signal ?? `status ${status}`}`));

  return {
    notify: (method, params) => send({ method, params }),
    request: (method, params) =>
      new Promise((settle) => {
        if (!open) return settle({});
        waiting.set(++count, settle);
        send({ id: count, method, params });
      }),
    stop() {
      close();
      child.kill();
    },
  };
};
