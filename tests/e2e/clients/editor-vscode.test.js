// The packaged extension in code-server, driven through a browser. The parts share one editor, and run in this order.
import './vscode/daemon.js';
import './vscode/live-view.js';
import './vscode/queries.js';
import './vscode/problems.js';
import './vscode/tasks.js';
import './vscode/mcp.js';
import './vscode/text.js';
