import { expect } from './editor.js';
import { editor, page, scenario } from './fixture.js';

scenario("the editor's agent is offered `tabd mcp`, which starts and lists its tools", async () => {
  await editor.command('MCP: List Servers');
  await editor.option('tabd').click();
  await editor.option('Start Server').click();
  await expect(page.locator('.panel .view-lines')).toContainText(/Discovered\s[1-9]\d*\stools/);
});
