// @ts-check
// Starts `xcc lsp` for .xcc files.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = (context) => {
  const command = vscode.workspace.getConfiguration("xcc").get("path", "xcc");
  const client = new LanguageClient(
    "xcc",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "xcc" }] },
  );
  context.subscriptions.push(client);
  return client.start();
};
