// Converts a result to the content that the model receives.
import { readFile } from 'node:fs/promises';
import type { Image, MethodName, Result } from '@tabd/client';
import type { Content, ToolResult } from './pi-api.js';

async function loadImage({ data, path, format }: Image): Promise<Content[]> {
  const base64 = data ?? (path && (await readFile(path, 'base64')));
  return base64 ? [{ type: 'image', data: base64, mimeType: `image/${format}` }] : [];
}

function isImage(part: unknown): part is Content {
  const { type, data, mimeType } = { ...(part as Record<string, unknown>) };
  return type === 'image' && typeof data === 'string' && typeof mimeType === 'string';
}

async function loadImages(method: MethodName, result: Result<MethodName>): Promise<Content[]> {
  if (method === 'browser_screenshot') return loadImage(result as Result<'browser_screenshot'>);
  if (method === 'browser_run_script') return [(result as Result<'browser_run_script'>).content].flat().filter(isImage);
  return 'screenshot' in result && result.screenshot ? loadImage(result.screenshot) : [];
}

export async function buildToolResult(method: MethodName, result: Result<MethodName>): Promise<ToolResult> {
  return {
    content: [{ type: 'text', text: result.text }, ...(await loadImages(method, result))],
    // pi saves `details` in its session file, so omit the structured fields, whose size is unlimited.
    details: method === 'browser_run_script' ? (result as Result<'browser_run_script'>).details : undefined,
  };
}
