// The entry point in the page's own world. It distinguishes work that an action caused from background work, and
// reports which elements have listeners. It adds no global and changes no result.

import { instrumentAsyncApis } from './hook/async-apis.js';
import { installQueryHandlers } from './hook/queries.js';
import { instrumentTimers } from './hook/timers.js';

instrumentTimers();
instrumentAsyncApis();
installQueryHandlers();
