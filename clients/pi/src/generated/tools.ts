// Generated from proto/openrpc.json by `npm run codegen`. Do not edit.

import type { MethodName } from '@tabd/client';

export const TOOLS: { name: MethodName; description: string; parameters: object }[] = [
  {
    name: 'browser_screenshot',
    description: 'Take a picture of the viewport, the page, an element or a region, in CSS pixels.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        path: { description: 'The file to write. Without it the result has `data`.', type: 'string' },
        format: { enum: ['png', 'jpeg'], type: 'string', description: "Default: by the path's extension, else png." },
        quality: { minimum: 0, maximum: 255, description: 'For JPEG, from 0 to 100. Default: 80.', type: 'integer' },
        fullPage: { description: 'The whole page, in tiles of `maxSide`.', type: 'boolean' },
        element: { description: 'Only this element.', type: ['integer', 'string'] },
        region: {
          additionalProperties: false,
          required: ['x', 'y', 'width', 'height'],
          description: 'Only this part of the viewport.',
          type: 'object',
          properties: {
            x: { type: 'number' },
            y: { type: 'number' },
            width: { type: 'number' },
            height: { type: 'number' },
          },
        },
        annotate: { description: "Draw the elements' ids on the image.", type: 'boolean' },
        tile: { minimum: 0, description: 'Which tile of a tall picture to take, from 1.', type: 'integer' },
        maxSide: {
          minimum: 0,
          description: 'The longest side of the image, up to 16000. Default: 2000.',
          type: 'integer',
        },
      },
    },
  },
  {
    name: 'browser_click',
    description:
      'Click an element, a point or the centre of a rectangle, and report what changed.\n\nAn element must become visible, enabled and still within 3 s, or within `timeoutMs`, and must itself receive the press.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: { description: 'An id or a query.', type: ['integer', 'string'] },
        x: { description: 'With `y`, a point of the viewport.', type: 'number' },
        y: { description: 'With `x`, a point of the viewport.', type: 'number' },
        rect: {
          additionalProperties: false,
          required: ['x', 'y', 'width', 'height'],
          description: 'A rectangle of the viewport; `w` and `h` may stand for `width` and `height`.',
          type: 'object',
          properties: {
            x: { type: 'number' },
            y: { type: 'number' },
            width: { type: 'number' },
            height: { type: 'number' },
          },
        },
        button: { enum: ['left', 'right', 'middle'], type: 'string', description: 'Default: left.' },
        clicks: { minimum: 0, maximum: 255, description: '2 is a double click. Default: 1.', type: 'integer' },
        modifiers: {
          minimum: 0,
          maximum: 255,
          description: 'Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8.',
          type: 'integer',
        },
        highlight: { description: 'Outline the place that was clicked.', type: 'boolean' },
        highlightColor: { description: 'A CSS colour. Default: red.', type: 'string' },
        highlightMs: { minimum: 0, description: 'Default: 2000.', type: 'integer' },
      },
    },
  },
  {
    name: 'browser_type',
    description: 'Type at the end of a field, or at the caret of the focused element.',
    parameters: {
      required: ['text'],
      additionalProperties: false,
      type: 'object',
      properties: {
        text: { description: 'May name secrets, as `${secret.NAME}`.', type: 'string' },
        element: { description: 'An id or a query. Default: the focused element.', type: ['integer', 'string'] },
        submit: { description: 'Press Enter afterwards.', type: 'boolean' },
      },
    },
  },
  {
    name: 'browser_press_key',
    description: 'Press a key or a chord.',
    parameters: {
      required: ['key'],
      additionalProperties: false,
      type: 'object',
      properties: {
        key: { description: 'Such as `Enter`, `ArrowDown`, `a` or `Control+a`.', type: 'string' },
        modifiers: {
          minimum: 0,
          maximum: 255,
          description: 'Keys to hold, added up: Alt 1, Ctrl 2, Meta 4, Shift 8.',
          type: 'integer',
        },
        element: { description: 'Focus this element first.', type: ['integer', 'string'] },
      },
    },
  },
  {
    name: 'browser_scroll',
    description: 'Scroll the page, or to an element, or inside one, and show what came into view.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: {
          description: 'Alone, it is brought into view; with a delta, its content is scrolled.',
          type: ['integer', 'string'],
        },
        deltaY: { description: 'Positive is down. Default: 300.', type: 'number' },
        deltaX: { description: 'Positive is right.', type: 'number' },
        x: { description: 'With `y`, the point to turn the wheel over.', type: 'number' },
        y: { description: 'With `x`, the point to turn the wheel over.', type: 'number' },
      },
    },
  },
  {
    name: 'browser_navigate',
    description:
      "Go to a URL and answer with the page's snapshot.\n\nWithout `waitUntil`, it waits for the document, then up to 2 s for the page to finish loading and drawing. A network failure is an error; an HTTP error status is a result.",
    parameters: {
      required: ['url'],
      additionalProperties: false,
      type: 'object',
      properties: {
        url: {
          description: 'As in an address bar: `example.com`, `localhost:8000/cart`, `/tmp/page.html`.',
          type: 'string',
        },
        waitUntil: {
          enum: ['load', 'commit', 'domcontentloaded', 'networkidle'],
          type: 'string',
          description: 'The moment to wait for.',
        },
        snapshot: { description: 'False answers without the snapshot.', type: 'boolean' },
        timeoutMs: { minimum: 0, description: 'The deadline of the call, in milliseconds.', type: 'integer' },
      },
    },
  },
  {
    name: 'browser_new_tab',
    description: 'Open a tab and make it the current one.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: { url: { description: 'Default: a blank page.', type: 'string' } },
    },
  },
  {
    name: 'browser_open_urls',
    description: 'Open URLs in parallel, each in a new tab. The current tab stays.',
    parameters: {
      required: ['urls'],
      additionalProperties: false,
      type: 'object',
      properties: { urls: { description: 'At most 100.', type: 'array', items: { type: 'string' } } },
    },
  },
  {
    name: 'browser_go_back',
    description: "Go back in the tab's history.",
    parameters: { required: [], additionalProperties: false, type: 'object', properties: {} },
  },
  {
    name: 'browser_go_forward',
    description: "Go forward in the tab's history.",
    parameters: { required: [], additionalProperties: false, type: 'object', properties: {} },
  },
  {
    name: 'browser_reload',
    description: 'Load the page again.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: { hard: { description: 'Bypass the cache.', type: 'boolean' } },
    },
  },
  {
    name: 'browser_page_info',
    description: "Give the page's URL, title, size and scroll position, or its open dialog.",
    parameters: { required: [], additionalProperties: false, type: 'object', properties: {} },
  },
  {
    name: 'browser_list_tabs',
    description: "List the session's tabs, and the user's tabs that it could adopt.",
    parameters: { required: [], additionalProperties: false, type: 'object', properties: {} },
  },
  {
    name: 'browser_current_tab',
    description: "Name the session's current tab.",
    parameters: { required: [], additionalProperties: false, type: 'object', properties: {} },
  },
  {
    name: 'browser_switch_tab',
    description: "Make a tab the current one, adopting it if it is the user's.",
    parameters: {
      required: ['targetId'],
      additionalProperties: false,
      type: 'object',
      properties: {
        targetId: { description: "The tab's id, or a unique prefix of it.", type: 'string' },
        raise: { description: 'Also raise the tab in its window.', type: 'boolean' },
      },
    },
  },
  {
    name: 'browser_execute_js',
    description:
      'Run JavaScript in the page and give its value.\n\nPromises are awaited, and top-level `await` and `return` work. A script that is still running at the deadline is stopped.',
    parameters: {
      required: ['expression'],
      additionalProperties: false,
      type: 'object',
      properties: {
        expression: { description: 'An expression, or statements.', type: 'string' },
        targetId: {
          description: "The tab to act on, or a unique prefix of its id. Default: the session's current tab.",
          type: 'string',
        },
        timeoutMs: { minimum: 0, description: 'The deadline of the call, in milliseconds.', type: 'integer' },
      },
    },
  },
  {
    name: 'browser_http_get',
    description: 'Fetch a URL outside the browser, without its cookies. An HTTP error status is a result.',
    parameters: {
      required: ['url'],
      additionalProperties: false,
      type: 'object',
      properties: {
        url: { description: 'An http or https URL.', type: 'string' },
        headers: {
          additionalProperties: { type: 'string' },
          description: 'Request headers. Values may name secrets.',
          type: 'object',
        },
        timeout: { description: 'In seconds. Default: 20.', type: 'number' },
        maxBytes: {
          minimum: 0,
          description: 'The most of the body to keep. Default: 1 MB; at most 32 MB.',
          type: 'integer',
        },
      },
    },
  },
  {
    name: 'browser_wait',
    description: 'Wait for a fixed time. `browser_wait_for` is quicker and surer.',
    parameters: {
      required: ['seconds'],
      additionalProperties: false,
      type: 'object',
      properties: { seconds: { description: 'At most 3600.', type: 'number' } },
    },
  },
  {
    name: 'browser_wait_for_load',
    description: 'Wait until the page has fired its load event.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: { timeout: { description: 'In seconds. Default: 15.', type: 'number' } },
    },
  },
  {
    name: 'browser_handle_dialog',
    description: 'Answer the open alert, confirm, prompt or beforeunload dialog, and report what followed.',
    parameters: {
      required: ['action'],
      additionalProperties: false,
      type: 'object',
      properties: {
        action: { enum: ['accept', 'dismiss'], type: 'string', description: '`accept` is OK; `dismiss` is Cancel.' },
        promptText: { description: 'The answer to a prompt. Default: what the prompt suggests.', type: 'string' },
      },
    },
  },
  {
    name: 'browser_run_script',
    description: 'Run a JavaScript file inside the daemon, as the body of an async function.',
    parameters: {
      required: ['path'],
      additionalProperties: false,
      type: 'object',
      properties: {
        path: { description: 'The script.', type: 'string' },
        params: { additionalProperties: true, description: "The script's `params`.", type: 'object' },
        timeoutMs: { minimum: 0, description: 'The deadline of the call, in milliseconds.', type: 'integer' },
      },
    },
  },
  {
    name: 'browser_snapshot',
    description:
      'Show the page: its most important elements and text, within a budget.\n\nThe answer ends by saying what was left out and how to get it.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: { description: 'Show only what is inside this element.', type: ['integer', 'string'] },
        limit: {
          minimum: 0,
          description: "The most elements to show. The text's budget grows with it. Default: 60.",
          type: 'integer',
        },
        all: { description: 'Show everything, with no budget.', type: 'boolean' },
        screenshot: { description: 'Add a screenshot of the viewport.', type: 'boolean' },
      },
    },
  },
  {
    name: 'browser_query',
    description: 'List every element that matches a query, anywhere on the page.',
    parameters: {
      required: ['query'],
      additionalProperties: false,
      type: 'object',
      properties: {
        query: { description: "Such as `role=link text~'more'`.", type: 'string' },
        limit: {
          minimum: 0,
          description: 'The most elements to give. Default: all; the text has its own budget.',
          type: 'integer',
        },
      },
    },
  },
  {
    name: 'browser_read',
    description: 'Read the live page, with its frames and shadow roots, a part at a time.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: { description: 'Read only this element.', type: ['integer', 'string'] },
        format: {
          enum: ['markdown', 'text', 'raw'],
          type: 'string',
          description: '`raw` is cleaned HTML. Default: markdown.',
        },
        main: { description: 'Keep only the main article.', type: 'boolean' },
        offset: { minimum: 0, description: "Where to start, from an earlier answer's `nextOffset`.", type: 'integer' },
        limit: { minimum: 0, description: 'The most bytes to give; 0 for all. Default: 16000.', type: 'integer' },
      },
    },
  },
  {
    name: 'browser_wait_for',
    description: 'Wait until a condition holds, by default for up to 30 s. It survives navigation.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: {
          description: 'The element that the predicate is about. Alone, it means `exists`.',
          type: ['integer', 'string'],
        },
        predicate: {
          enum: [
            'exists',
            'not_exists',
            'visible',
            'has_text',
            'has_value',
            'count',
            'checked',
            'url_contains',
            'url_matches',
            'title_contains',
            'network_idle',
            'js',
            'all_of',
            'any_of',
          ],
          type: 'string',
          description: 'The condition.',
        },
        args: { description: 'Its arguments, such as `["/cart"]` for `url_contains`.', type: 'array', items: {} },
        timeoutMs: { minimum: 0, description: 'The deadline of the call, in milliseconds.', type: 'integer' },
      },
    },
  },
  {
    name: 'browser_fill',
    description:
      'Replace the text of a field, and read it back.\n\nDates and times are ISO: `2027-03-09`, `14:30`. A value that the page cut or reformatted is shown; one that it rejected is an error.',
    parameters: {
      required: ['element', 'text'],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: { description: 'An id or a query.', type: ['integer', 'string'] },
        text: { description: 'May name secrets, as `${secret.NAME}`.', type: 'string' },
        submit: { description: 'Press Enter afterwards.', type: 'boolean' },
      },
    },
  },
  {
    name: 'browser_fill_form',
    description: 'Set several fields of any kind in one call. It stops at the first that fails.',
    parameters: {
      required: ['fields'],
      additionalProperties: false,
      type: 'object',
      properties: {
        fields: {
          description: 'A value is text, true or false for a checkbox or radio button, or the options of a select.',
          type: 'array',
          items: {
            additionalProperties: false,
            required: ['element', 'value'],
            type: 'object',
            properties: {
              element: { type: ['integer', 'string'] },
              value: {
                anyOf: [
                  { type: 'boolean' },
                  { type: 'string' },
                  { type: 'number' },
                  { type: 'array', items: { type: 'string' } },
                ],
                description: "What to put in a field: text, a number, a checkbox's state or a select's options.",
              },
            },
          },
        },
        submit: { description: 'An element to click afterwards.', type: ['integer', 'string'] },
      },
    },
  },
  {
    name: 'browser_select',
    description: 'Choose options of a select, listbox or combobox, by label or value.',
    parameters: {
      required: ['element', 'options'],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: { description: 'An id or a query.', type: ['integer', 'string'] },
        options: { description: 'These end up selected, and no others.', type: 'array', items: { type: 'string' } },
      },
    },
  },
  {
    name: 'browser_check',
    description: 'Turn a checkbox, radio button or switch on or off.',
    parameters: {
      required: ['element'],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: { description: 'An id or a query.', type: ['integer', 'string'] },
        checked: { description: 'Default: true.', type: 'boolean' },
      },
    },
  },
  {
    name: 'browser_hover',
    description: 'Move the mouse over an element.',
    parameters: {
      required: ['element'],
      additionalProperties: false,
      type: 'object',
      properties: { element: { description: 'An id or a query.', type: ['integer', 'string'] } },
    },
  },
  {
    name: 'browser_drag',
    description: 'Drag an element onto another, or by a distance. Pointer and HTML5 dragging both work.',
    parameters: {
      required: ['element'],
      additionalProperties: false,
      type: 'object',
      properties: {
        element: { description: 'What to drag.', type: ['integer', 'string'] },
        to: { description: 'Where to drop it.', type: ['integer', 'string'] },
        deltaX: { description: 'Pixels to the right, from `to` or else from the start.', type: 'number' },
        deltaY: { description: 'Pixels down, from `to` or else from the start.', type: 'number' },
      },
    },
  },
  {
    name: 'browser_upload',
    description: 'Attach files to a file input, or through a button that opens a file chooser.',
    parameters: {
      required: ['paths'],
      additionalProperties: false,
      type: 'object',
      properties: {
        paths: { description: 'The files.', type: 'array', items: { type: 'string' } },
        element: {
          description: 'An id or a query. Default: the file chooser that is open.',
          type: ['integer', 'string'],
        },
      },
    },
  },
  {
    name: 'browser_close_tab',
    description: 'Close a tab, even one that is stuck.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        targetId: { description: "The tab's id, or a unique prefix of it. Default: the current tab.", type: 'string' },
      },
    },
  },
  {
    name: 'browser_console',
    description:
      'Show the console messages and uncaught errors that are new since the last look, with source-mapped stacks.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        level: {
          enum: ['debug', 'info', 'warning', 'error'],
          type: 'string',
          description: 'This level and those above it. Default: all.',
        },
        text: { description: 'Only messages that contain this, in any case.', type: 'string' },
        all: { description: 'Also those that were shown before.', type: 'boolean' },
      },
    },
  },
  {
    name: 'browser_network',
    description: 'List the requests since the last navigation, failures first.',
    parameters: {
      required: [],
      additionalProperties: false,
      type: 'object',
      properties: {
        url: { description: 'Only URLs that contain this, or that fit it if it has a `*`.', type: 'string' },
        method: { description: 'Such as `POST`.', type: 'string' },
        status: { description: 'Such as `404`, `5xx`, `failed` or `pending`.' },
        type: {
          description: 'Such as `fetch`, which includes XHR, `document`, `script`, `image` or `websocket`.',
          type: 'string',
        },
        all: { description: 'Also those of earlier pages, and static files one by one.', type: 'boolean' },
      },
    },
  },
  {
    name: 'browser_request',
    description: "Show one request: headers, timing, both bodies, and a stream's messages.",
    parameters: {
      required: ['id'],
      additionalProperties: false,
      type: 'object',
      properties: {
        id: { minimum: 0, description: "As `browser_network` or an action's answer gave it.", type: 'integer' },
        path: { description: 'Write the whole response body to this file.', type: 'string' },
        maxBytes: {
          minimum: 0,
          description: 'The most of each body to give. Default: 100000; the text shows less.',
          type: 'integer',
        },
      },
    },
  },
];
