import type { Activity } from './activity.js';
import type { Daemon } from './daemon.js';
import type { LiveViews } from './live/views.js';
import type { Sessions } from './sessions.js';

/** The parts that the extension's features share. */
export interface Services {
  daemon: Daemon;
  sessions: Sessions;
  activity: Activity;
  views: LiveViews;
}
