import * as vscode from 'vscode';

function iconButton(id: string, icon: string, label: string): string {
  return `<button type="button" id="${id}" class="codicon codicon-${icon}" title="${label}" aria-label="${label}"></button>`;
}

/** The live view's markup. Nothing from a page goes into it: the script sets such text with `textContent`. */
export function liveViewHtml(webview: vscode.Webview, assets: vscode.Uri): string {
  const asset = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const nonce = crypto.randomUUID();
  const policy = [
    "default-src 'none'",
    'img-src data:',
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
    `script-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
  <link rel="stylesheet" href="${asset('style.css')}">
</head>
<body>
  <form id="toolbar">
    ${iconButton('back', 'arrow-left', 'Back')}
    ${iconButton('forward', 'arrow-right', 'Forward')}
    ${iconButton('reload', 'refresh', 'Reload')}
    <input id="address" aria-label="Address" placeholder="Enter an address" spellcheck="false" autocomplete="off">
    ${iconButton('pick', 'inspect', 'Pick an element and insert its query')}
    ${iconButton('record', 'record', 'Record a task')}
  </form>
  <div id="handoff" class="banner" role="alert" hidden>
    <span class="codicon codicon-person"></span><span id="handoff-text" class="text"></span>
    <button id="resume">Resume</button>
  </div>
  <div id="picking" class="banner" role="status" hidden>
    <span class="codicon codicon-inspect"></span><span id="picking-text" class="text"></span>
    <span class="aside">Escape cancels</span>
  </div>
  <div id="error" class="banner" role="alert" hidden>
    <span class="codicon codicon-error"></span><span id="error-text" class="text"></span>
    ${iconButton('dismiss-error', 'close', 'Dismiss')}
  </div>
  <main id="stage">
    <textarea id="keyboard" aria-label="The page. Ctrl+L goes to the address bar." autocapitalize="off" spellcheck="false"></textarea>
    <img id="screen" alt="The page" draggable="false" hidden>
    <p id="notice"></p>
    <div id="dialog-backdrop" hidden>
      <form id="dialog" role="alertdialog" aria-labelledby="dialog-title" aria-describedby="dialog-message">
        <strong id="dialog-title"></strong>
        <div id="dialog-message"></div>
        <input id="dialog-answer" aria-label="Answer">
        <footer>
          <button type="button" id="dialog-dismiss" class="secondary">Cancel</button>
          <button id="dialog-accept">OK</button>
        </footer>
      </form>
    </div>
  </main>
  <details id="history" open><summary>Steps</summary><ol id="steps"></ol></details>
  <script nonce="${nonce}" src="${asset('main.js')}"></script>
</body>
</html>`;
}
