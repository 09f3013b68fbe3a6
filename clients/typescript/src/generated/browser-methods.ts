// Generated from proto/openrpc.json by `npm run codegen`. Do not edit.

import type { Argument, Options } from '../arguments.js';
import type { MethodName, Result } from '../wire.js';

export abstract class BrowserMethods {
  protected abstract invoke<M extends MethodName>(method: M, args: unknown[]): Promise<Result<M>>;

  /**
   * Go to a URL and answer with the page's snapshot.
   *
   * Without `waitUntil`, it waits for the document, then up to 2 s for the page to finish loading and drawing. A network failure is an error; an HTTP error status is a result.
   */
  navigate(
    url: Argument<'browser_navigate', 'url'>,
    named?: Options<'browser_navigate', 'url'>,
  ): Promise<Result<'browser_navigate'>>;
  /**
   * Go to a URL and answer with the page's snapshot.
   *
   * Without `waitUntil`, it waits for the document, then up to 2 s for the page to finish loading and drawing. A network failure is an error; an HTTP error status is a result.
   */
  navigate(named: Options<'browser_navigate'>): Promise<Result<'browser_navigate'>>;
  navigate(...args: unknown[]): Promise<Result<'browser_navigate'>> {
    return this.invoke('browser_navigate', args);
  }

  /** Go back in the tab's history. */
  goBack(named?: Options<'browser_go_back'>): Promise<Result<'browser_go_back'>>;
  goBack(...args: unknown[]): Promise<Result<'browser_go_back'>> {
    return this.invoke('browser_go_back', args);
  }

  /** Go forward in the tab's history. */
  goForward(named?: Options<'browser_go_forward'>): Promise<Result<'browser_go_forward'>>;
  goForward(...args: unknown[]): Promise<Result<'browser_go_forward'>> {
    return this.invoke('browser_go_forward', args);
  }

  /** Load the page again. */
  reload(named?: Options<'browser_reload'>): Promise<Result<'browser_reload'>>;
  reload(...args: unknown[]): Promise<Result<'browser_reload'>> {
    return this.invoke('browser_reload', args);
  }

  /** Wait until the page has fired its load event. */
  waitForLoad(
    timeout: Argument<'browser_wait_for_load', 'timeout'>,
    named?: Options<'browser_wait_for_load', 'timeout'>,
  ): Promise<Result<'browser_wait_for_load'>>;
  /** Wait until the page has fired its load event. */
  waitForLoad(named?: Options<'browser_wait_for_load'>): Promise<Result<'browser_wait_for_load'>>;
  waitForLoad(...args: unknown[]): Promise<Result<'browser_wait_for_load'>> {
    return this.invoke('browser_wait_for_load', args);
  }

  /** Wait for a fixed time. `browser_wait_for` is quicker and surer. */
  wait(
    seconds: Argument<'browser_wait', 'seconds'>,
    named?: Options<'browser_wait', 'seconds'>,
  ): Promise<Result<'browser_wait'>>;
  /** Wait for a fixed time. `browser_wait_for` is quicker and surer. */
  wait(named: Options<'browser_wait'>): Promise<Result<'browser_wait'>>;
  wait(...args: unknown[]): Promise<Result<'browser_wait'>> {
    return this.invoke('browser_wait', args);
  }

  /**
   * Show the page: its most important elements and text, within a budget.
   *
   * The answer ends by saying what was left out and how to get it.
   */
  snapshot(
    element: Argument<'browser_snapshot', 'element'>,
    named?: Options<'browser_snapshot', 'element'>,
  ): Promise<Result<'browser_snapshot'>>;
  /**
   * Show the page: its most important elements and text, within a budget.
   *
   * The answer ends by saying what was left out and how to get it.
   */
  snapshot(named?: Options<'browser_snapshot'>): Promise<Result<'browser_snapshot'>>;
  snapshot(...args: unknown[]): Promise<Result<'browser_snapshot'>> {
    return this.invoke('browser_snapshot', args);
  }

  /** List every element that matches a query, anywhere on the page. */
  query(
    query: Argument<'browser_query', 'query'>,
    named?: Options<'browser_query', 'query'>,
  ): Promise<Result<'browser_query'>>;
  /** List every element that matches a query, anywhere on the page. */
  query(named: Options<'browser_query'>): Promise<Result<'browser_query'>>;
  query(...args: unknown[]): Promise<Result<'browser_query'>> {
    return this.invoke('browser_query', args);
  }

  /** Give the most important element that matches a query. */
  find(
    query: Argument<'browser_find', 'query'>,
    named?: Options<'browser_find', 'query'>,
  ): Promise<Result<'browser_find'>>;
  /** Give the most important element that matches a query. */
  find(named: Options<'browser_find'>): Promise<Result<'browser_find'>>;
  find(...args: unknown[]): Promise<Result<'browser_find'>> {
    return this.invoke('browser_find', args);
  }

  /** Wait until a condition holds, by default for up to 30 s. It survives navigation. */
  waitFor(
    predicate: Argument<'browser_wait_for', 'predicate'>,
    args: Argument<'browser_wait_for', 'args'>,
    named?: Options<'browser_wait_for', 'predicate' | 'args'>,
  ): Promise<Result<'browser_wait_for'>>;
  /** Wait until a condition holds, by default for up to 30 s. It survives navigation. */
  waitFor(
    element: Argument<'browser_wait_for', 'element'>,
    args: Argument<'browser_wait_for', 'args'>,
    named?: Options<'browser_wait_for', 'element' | 'args'>,
  ): Promise<Result<'browser_wait_for'>>;
  /** Wait until a condition holds, by default for up to 30 s. It survives navigation. */
  waitFor(
    predicate: Argument<'browser_wait_for', 'predicate'>,
    named?: Options<'browser_wait_for', 'predicate'>,
  ): Promise<Result<'browser_wait_for'>>;
  /** Wait until a condition holds, by default for up to 30 s. It survives navigation. */
  waitFor(
    element: Argument<'browser_wait_for', 'element'>,
    named?: Options<'browser_wait_for', 'element'>,
  ): Promise<Result<'browser_wait_for'>>;
  /** Wait until a condition holds, by default for up to 30 s. It survives navigation. */
  waitFor(named?: Options<'browser_wait_for'>): Promise<Result<'browser_wait_for'>>;
  waitFor(...args: unknown[]): Promise<Result<'browser_wait_for'>> {
    return this.invoke('browser_wait_for', args);
  }

  /** Assert that a condition holds, or comes to within 5 s. A failure says what was there instead. */
  expect(
    predicate: Argument<'browser_expect', 'predicate'>,
    args: Argument<'browser_expect', 'args'>,
    named?: Options<'browser_expect', 'predicate' | 'args'>,
  ): Promise<Result<'browser_expect'>>;
  /** Assert that a condition holds, or comes to within 5 s. A failure says what was there instead. */
  expect(
    element: Argument<'browser_expect', 'element'>,
    args: Argument<'browser_expect', 'args'>,
    named?: Options<'browser_expect', 'element' | 'args'>,
  ): Promise<Result<'browser_expect'>>;
  /** Assert that a condition holds, or comes to within 5 s. A failure says what was there instead. */
  expect(
    predicate: Argument<'browser_expect', 'predicate'>,
    named?: Options<'browser_expect', 'predicate'>,
  ): Promise<Result<'browser_expect'>>;
  /** Assert that a condition holds, or comes to within 5 s. A failure says what was there instead. */
  expect(
    element: Argument<'browser_expect', 'element'>,
    named?: Options<'browser_expect', 'element'>,
  ): Promise<Result<'browser_expect'>>;
  /** Assert that a condition holds, or comes to within 5 s. A failure says what was there instead. */
  expect(named?: Options<'browser_expect'>): Promise<Result<'browser_expect'>>;
  expect(...args: unknown[]): Promise<Result<'browser_expect'>> {
    return this.invoke('browser_expect', args);
  }

  /** Say which conditions hold now, without waiting. */
  holds(
    predicates: Argument<'browser_holds', 'predicates'>,
    named?: Options<'browser_holds', 'predicates'>,
  ): Promise<Result<'browser_holds'>>;
  /** Say which conditions hold now, without waiting. */
  holds(named: Options<'browser_holds'>): Promise<Result<'browser_holds'>>;
  holds(...args: unknown[]): Promise<Result<'browser_holds'>> {
    return this.invoke('browser_holds', args);
  }

  /** Read the live page, with its frames and shadow roots, a part at a time. */
  read(
    element: Argument<'browser_read', 'element'>,
    named?: Options<'browser_read', 'element'>,
  ): Promise<Result<'browser_read'>>;
  /** Read the live page, with its frames and shadow roots, a part at a time. */
  read(named?: Options<'browser_read'>): Promise<Result<'browser_read'>>;
  read(...args: unknown[]): Promise<Result<'browser_read'>> {
    return this.invoke('browser_read', args);
  }

  /** Take a picture of the viewport, the page, an element or a region, in CSS pixels. */
  screenshot(
    path: Argument<'browser_screenshot', 'path'>,
    named?: Options<'browser_screenshot', 'path'>,
  ): Promise<Result<'browser_screenshot'>>;
  /** Take a picture of the viewport, the page, an element or a region, in CSS pixels. */
  screenshot(named?: Options<'browser_screenshot'>): Promise<Result<'browser_screenshot'>>;
  screenshot(...args: unknown[]): Promise<Result<'browser_screenshot'>> {
    return this.invoke('browser_screenshot', args);
  }

  /**
   * Click an element, a point or the centre of a rectangle, and report what changed.
   *
   * An element must become visible, enabled and still within 3 s, or within `timeoutMs`, and must itself receive the press.
   */
  click(
    element: Argument<'browser_click', 'element'>,
    named?: Options<'browser_click', 'element'>,
  ): Promise<Result<'browser_click'>>;
  /**
   * Click an element, a point or the centre of a rectangle, and report what changed.
   *
   * An element must become visible, enabled and still within 3 s, or within `timeoutMs`, and must itself receive the press.
   */
  click(named?: Options<'browser_click'>): Promise<Result<'browser_click'>>;
  click(...args: unknown[]): Promise<Result<'browser_click'>> {
    return this.invoke('browser_click', args);
  }

  /**
   * Replace the text of a field, and read it back.
   *
   * Dates and times are ISO: `2027-03-09`, `14:30`. A value that the page cut or reformatted is shown; one that it rejected is an error.
   */
  fill(
    element: Argument<'browser_fill', 'element'>,
    text: Argument<'browser_fill', 'text'>,
    named?: Options<'browser_fill', 'element' | 'text'>,
  ): Promise<Result<'browser_fill'>>;
  /**
   * Replace the text of a field, and read it back.
   *
   * Dates and times are ISO: `2027-03-09`, `14:30`. A value that the page cut or reformatted is shown; one that it rejected is an error.
   */
  fill(named: Options<'browser_fill'>): Promise<Result<'browser_fill'>>;
  fill(...args: unknown[]): Promise<Result<'browser_fill'>> {
    return this.invoke('browser_fill', args);
  }

  /** Type at the end of a field, or at the caret of the focused element. */
  type(
    element: Argument<'browser_type', 'element'>,
    text: Argument<'browser_type', 'text'>,
    named?: Options<'browser_type', 'element' | 'text'>,
  ): Promise<Result<'browser_type'>>;
  /** Type at the end of a field, or at the caret of the focused element. */
  type(
    text: Argument<'browser_type', 'text'>,
    named?: Options<'browser_type', 'text'>,
  ): Promise<Result<'browser_type'>>;
  /** Type at the end of a field, or at the caret of the focused element. */
  type(named: Options<'browser_type'>): Promise<Result<'browser_type'>>;
  type(...args: unknown[]): Promise<Result<'browser_type'>> {
    return this.invoke('browser_type', args);
  }

  /** Set several fields of any kind in one call. It stops at the first that fails. */
  fillForm(
    fields: Argument<'browser_fill_form', 'fields'>,
    named?: Options<'browser_fill_form', 'fields'>,
  ): Promise<Result<'browser_fill_form'>>;
  /** Set several fields of any kind in one call. It stops at the first that fails. */
  fillForm(named: Options<'browser_fill_form'>): Promise<Result<'browser_fill_form'>>;
  fillForm(...args: unknown[]): Promise<Result<'browser_fill_form'>> {
    return this.invoke('browser_fill_form', args);
  }

  /** Choose options of a select, listbox or combobox, by label or value. */
  select(
    element: Argument<'browser_select', 'element'>,
    options: Argument<'browser_select', 'options'>,
    named?: Options<'browser_select', 'element' | 'options'>,
  ): Promise<Result<'browser_select'>>;
  /** Choose options of a select, listbox or combobox, by label or value. */
  select(named: Options<'browser_select'>): Promise<Result<'browser_select'>>;
  select(...args: unknown[]): Promise<Result<'browser_select'>> {
    return this.invoke('browser_select', args);
  }

  /** Turn a checkbox, radio button or switch on or off. */
  check(
    element: Argument<'browser_check', 'element'>,
    checked: Argument<'browser_check', 'checked'>,
    named?: Options<'browser_check', 'element' | 'checked'>,
  ): Promise<Result<'browser_check'>>;
  /** Turn a checkbox, radio button or switch on or off. */
  check(
    element: Argument<'browser_check', 'element'>,
    named?: Options<'browser_check', 'element'>,
  ): Promise<Result<'browser_check'>>;
  /** Turn a checkbox, radio button or switch on or off. */
  check(named: Options<'browser_check'>): Promise<Result<'browser_check'>>;
  check(...args: unknown[]): Promise<Result<'browser_check'>> {
    return this.invoke('browser_check', args);
  }

  /** Press a key or a chord. */
  pressKey(
    key: Argument<'browser_press_key', 'key'>,
    named?: Options<'browser_press_key', 'key'>,
  ): Promise<Result<'browser_press_key'>>;
  /** Press a key or a chord. */
  pressKey(named: Options<'browser_press_key'>): Promise<Result<'browser_press_key'>>;
  pressKey(...args: unknown[]): Promise<Result<'browser_press_key'>> {
    return this.invoke('browser_press_key', args);
  }

  /** Move the mouse over an element. */
  hover(
    element: Argument<'browser_hover', 'element'>,
    named?: Options<'browser_hover', 'element'>,
  ): Promise<Result<'browser_hover'>>;
  /** Move the mouse over an element. */
  hover(named: Options<'browser_hover'>): Promise<Result<'browser_hover'>>;
  hover(...args: unknown[]): Promise<Result<'browser_hover'>> {
    return this.invoke('browser_hover', args);
  }

  /** Give an element the keyboard focus. */
  focus(
    element: Argument<'browser_focus', 'element'>,
    named?: Options<'browser_focus', 'element'>,
  ): Promise<Result<'browser_focus'>>;
  /** Give an element the keyboard focus. */
  focus(named: Options<'browser_focus'>): Promise<Result<'browser_focus'>>;
  focus(...args: unknown[]): Promise<Result<'browser_focus'>> {
    return this.invoke('browser_focus', args);
  }

  /** Drag an element onto another, or by a distance. Pointer and HTML5 dragging both work. */
  drag(
    element: Argument<'browser_drag', 'element'>,
    to: Argument<'browser_drag', 'to'>,
    named?: Options<'browser_drag', 'element' | 'to'>,
  ): Promise<Result<'browser_drag'>>;
  /** Drag an element onto another, or by a distance. Pointer and HTML5 dragging both work. */
  drag(
    element: Argument<'browser_drag', 'element'>,
    named?: Options<'browser_drag', 'element'>,
  ): Promise<Result<'browser_drag'>>;
  /** Drag an element onto another, or by a distance. Pointer and HTML5 dragging both work. */
  drag(named: Options<'browser_drag'>): Promise<Result<'browser_drag'>>;
  drag(...args: unknown[]): Promise<Result<'browser_drag'>> {
    return this.invoke('browser_drag', args);
  }

  /** Scroll the page, or to an element, or inside one, and show what came into view. */
  scroll(
    element: Argument<'browser_scroll', 'element'>,
    named?: Options<'browser_scroll', 'element'>,
  ): Promise<Result<'browser_scroll'>>;
  /** Scroll the page, or to an element, or inside one, and show what came into view. */
  scroll(named?: Options<'browser_scroll'>): Promise<Result<'browser_scroll'>>;
  scroll(...args: unknown[]): Promise<Result<'browser_scroll'>> {
    return this.invoke('browser_scroll', args);
  }

  /** Attach files to a file input, or through a button that opens a file chooser. */
  upload(
    element: Argument<'browser_upload', 'element'>,
    paths: Argument<'browser_upload', 'paths'>,
    named?: Options<'browser_upload', 'element' | 'paths'>,
  ): Promise<Result<'browser_upload'>>;
  /** Attach files to a file input, or through a button that opens a file chooser. */
  upload(
    paths: Argument<'browser_upload', 'paths'>,
    named?: Options<'browser_upload', 'paths'>,
  ): Promise<Result<'browser_upload'>>;
  /** Attach files to a file input, or through a button that opens a file chooser. */
  upload(named: Options<'browser_upload'>): Promise<Result<'browser_upload'>>;
  upload(...args: unknown[]): Promise<Result<'browser_upload'>> {
    return this.invoke('browser_upload', args);
  }

  /** Outline an element or a rectangle for a moment. */
  highlight(
    element: Argument<'browser_highlight', 'element'>,
    named?: Options<'browser_highlight', 'element'>,
  ): Promise<Result<'browser_highlight'>>;
  /** Outline an element or a rectangle for a moment. */
  highlight(named?: Options<'browser_highlight'>): Promise<Result<'browser_highlight'>>;
  highlight(...args: unknown[]): Promise<Result<'browser_highlight'>> {
    return this.invoke('browser_highlight', args);
  }

  /** Move the mouse to a point of the viewport. */
  mouseMove(
    x: Argument<'browser_mouse_move', 'x'>,
    y: Argument<'browser_mouse_move', 'y'>,
    named?: Options<'browser_mouse_move', 'x' | 'y'>,
  ): Promise<Result<'browser_mouse_move'>>;
  /** Move the mouse to a point of the viewport. */
  mouseMove(named: Options<'browser_mouse_move'>): Promise<Result<'browser_mouse_move'>>;
  mouseMove(...args: unknown[]): Promise<Result<'browser_mouse_move'>> {
    return this.invoke('browser_mouse_move', args);
  }

  /** Press a mouse button and hold it. */
  mouseDown(
    x: Argument<'browser_mouse_down', 'x'>,
    y: Argument<'browser_mouse_down', 'y'>,
    named?: Options<'browser_mouse_down', 'x' | 'y'>,
  ): Promise<Result<'browser_mouse_down'>>;
  /** Press a mouse button and hold it. */
  mouseDown(
    x: Argument<'browser_mouse_down', 'x'>,
    named?: Options<'browser_mouse_down', 'x'>,
  ): Promise<Result<'browser_mouse_down'>>;
  /** Press a mouse button and hold it. */
  mouseDown(named?: Options<'browser_mouse_down'>): Promise<Result<'browser_mouse_down'>>;
  mouseDown(...args: unknown[]): Promise<Result<'browser_mouse_down'>> {
    return this.invoke('browser_mouse_down', args);
  }

  /** Release a mouse button. */
  mouseUp(
    x: Argument<'browser_mouse_up', 'x'>,
    y: Argument<'browser_mouse_up', 'y'>,
    named?: Options<'browser_mouse_up', 'x' | 'y'>,
  ): Promise<Result<'browser_mouse_up'>>;
  /** Release a mouse button. */
  mouseUp(
    x: Argument<'browser_mouse_up', 'x'>,
    named?: Options<'browser_mouse_up', 'x'>,
  ): Promise<Result<'browser_mouse_up'>>;
  /** Release a mouse button. */
  mouseUp(named?: Options<'browser_mouse_up'>): Promise<Result<'browser_mouse_up'>>;
  mouseUp(...args: unknown[]): Promise<Result<'browser_mouse_up'>> {
    return this.invoke('browser_mouse_up', args);
  }

  /**
   * Close cookie banners and popups that block the page, by their refusing or closing control.
   *
   * It never accepts, subscribes or buys.
   */
  dismissOverlays(named?: Options<'browser_dismiss_overlays'>): Promise<Result<'browser_dismiss_overlays'>>;
  dismissOverlays(...args: unknown[]): Promise<Result<'browser_dismiss_overlays'>> {
    return this.invoke('browser_dismiss_overlays', args);
  }

  /** Make several calls in one trip, in order. It stops at the first failure. */
  batch(
    calls: Argument<'browser_batch', 'calls'>,
    named?: Options<'browser_batch', 'calls'>,
  ): Promise<Result<'browser_batch'>>;
  /** Make several calls in one trip, in order. It stops at the first failure. */
  batch(named: Options<'browser_batch'>): Promise<Result<'browser_batch'>>;
  batch(...args: unknown[]): Promise<Result<'browser_batch'>> {
    return this.invoke('browser_batch', args);
  }

  /**
   * Carry out a command in words, such as "type 'lamp' into the search field and press Enter".
   *
   * Ordinary commands need no model. What is unclear goes to the executor model, or is refused with the candidates.
   */
  act(
    instruction: Argument<'browser_act', 'instruction'>,
    named?: Options<'browser_act', 'instruction'>,
  ): Promise<Result<'browser_act'>>;
  /**
   * Carry out a command in words, such as "type 'lamp' into the search field and press Enter".
   *
   * Ordinary commands need no model. What is unclear goes to the executor model, or is refused with the candidates.
   */
  act(named: Options<'browser_act'>): Promise<Result<'browser_act'>>;
  act(...args: unknown[]): Promise<Result<'browser_act'>> {
    return this.invoke('browser_act', args);
  }

  /**
   * Reach a goal with a planner and an executor model, proving each step on the page.
   *
   * A run that does not succeed is a result with `success: false`.
   */
  runAgent(
    goal: Argument<'browser_run_agent', 'goal'>,
    named?: Options<'browser_run_agent', 'goal'>,
  ): Promise<Result<'browser_run_agent'>>;
  /**
   * Reach a goal with a planner and an executor model, proving each step on the page.
   *
   * A run that does not succeed is a result with `success: false`.
   */
  runAgent(named: Options<'browser_run_agent'>): Promise<Result<'browser_run_agent'>>;
  runAgent(...args: unknown[]): Promise<Result<'browser_run_agent'>> {
    return this.invoke('browser_run_agent', args);
  }

  /** Open a tab and make it the current one. */
  newTab(
    url: Argument<'browser_new_tab', 'url'>,
    named?: Options<'browser_new_tab', 'url'>,
  ): Promise<Result<'browser_new_tab'>>;
  /** Open a tab and make it the current one. */
  newTab(named?: Options<'browser_new_tab'>): Promise<Result<'browser_new_tab'>>;
  newTab(...args: unknown[]): Promise<Result<'browser_new_tab'>> {
    return this.invoke('browser_new_tab', args);
  }

  /** Open URLs in parallel, each in a new tab. The current tab stays. */
  openUrls(
    urls: Argument<'browser_open_urls', 'urls'>,
    named?: Options<'browser_open_urls', 'urls'>,
  ): Promise<Result<'browser_open_urls'>>;
  /** Open URLs in parallel, each in a new tab. The current tab stays. */
  openUrls(named: Options<'browser_open_urls'>): Promise<Result<'browser_open_urls'>>;
  openUrls(...args: unknown[]): Promise<Result<'browser_open_urls'>> {
    return this.invoke('browser_open_urls', args);
  }

  /** List the session's tabs, and the user's tabs that it could adopt. */
  listTabs(named?: Options<'browser_list_tabs'>): Promise<Result<'browser_list_tabs'>>;
  listTabs(...args: unknown[]): Promise<Result<'browser_list_tabs'>> {
    return this.invoke('browser_list_tabs', args);
  }

  /** Name the session's current tab. */
  currentTab(named?: Options<'browser_current_tab'>): Promise<Result<'browser_current_tab'>>;
  currentTab(...args: unknown[]): Promise<Result<'browser_current_tab'>> {
    return this.invoke('browser_current_tab', args);
  }

  /** Make a tab the current one, adopting it if it is the user's. */
  switchTab(
    targetId: Argument<'browser_switch_tab', 'targetId'>,
    named?: Options<'browser_switch_tab', 'targetId'>,
  ): Promise<Result<'browser_switch_tab'>>;
  /** Make a tab the current one, adopting it if it is the user's. */
  switchTab(named: Options<'browser_switch_tab'>): Promise<Result<'browser_switch_tab'>>;
  switchTab(...args: unknown[]): Promise<Result<'browser_switch_tab'>> {
    return this.invoke('browser_switch_tab', args);
  }

  /** Close a tab, even one that is stuck. */
  closeTab(
    targetId: Argument<'browser_close_tab', 'targetId'>,
    named?: Options<'browser_close_tab', 'targetId'>,
  ): Promise<Result<'browser_close_tab'>>;
  /** Close a tab, even one that is stuck. */
  closeTab(named?: Options<'browser_close_tab'>): Promise<Result<'browser_close_tab'>>;
  closeTab(...args: unknown[]): Promise<Result<'browser_close_tab'>> {
    return this.invoke('browser_close_tab', args);
  }

  /** Give the page's URL, title, size and scroll position, or its open dialog. */
  pageInfo(named?: Options<'browser_page_info'>): Promise<Result<'browser_page_info'>>;
  pageInfo(...args: unknown[]): Promise<Result<'browser_page_info'>> {
    return this.invoke('browser_page_info', args);
  }

  /** Answer the open alert, confirm, prompt or beforeunload dialog, and report what followed. */
  handleDialog(
    action: Argument<'browser_handle_dialog', 'action'>,
    promptText: Argument<'browser_handle_dialog', 'promptText'>,
    named?: Options<'browser_handle_dialog', 'action' | 'promptText'>,
  ): Promise<Result<'browser_handle_dialog'>>;
  /** Answer the open alert, confirm, prompt or beforeunload dialog, and report what followed. */
  handleDialog(
    action: Argument<'browser_handle_dialog', 'action'>,
    named?: Options<'browser_handle_dialog', 'action'>,
  ): Promise<Result<'browser_handle_dialog'>>;
  /** Answer the open alert, confirm, prompt or beforeunload dialog, and report what followed. */
  handleDialog(named: Options<'browser_handle_dialog'>): Promise<Result<'browser_handle_dialog'>>;
  handleDialog(...args: unknown[]): Promise<Result<'browser_handle_dialog'>> {
    return this.invoke('browser_handle_dialog', args);
  }

  /**
   * Run JavaScript in the page and give its value.
   *
   * Promises are awaited, and top-level `await` and `return` work. A script that is still running at the deadline is stopped.
   */
  executeJs(
    expression: Argument<'browser_execute_js', 'expression'>,
    named?: Options<'browser_execute_js', 'expression'>,
  ): Promise<Result<'browser_execute_js'>>;
  /**
   * Run JavaScript in the page and give its value.
   *
   * Promises are awaited, and top-level `await` and `return` work. A script that is still running at the deadline is stopped.
   */
  executeJs(named: Options<'browser_execute_js'>): Promise<Result<'browser_execute_js'>>;
  executeJs(...args: unknown[]): Promise<Result<'browser_execute_js'>> {
    return this.invoke('browser_execute_js', args);
  }

  /** Fetch a URL outside the browser, without its cookies. An HTTP error status is a result. */
  httpGet(
    url: Argument<'browser_http_get', 'url'>,
    named?: Options<'browser_http_get', 'url'>,
  ): Promise<Result<'browser_http_get'>>;
  /** Fetch a URL outside the browser, without its cookies. An HTTP error status is a result. */
  httpGet(named: Options<'browser_http_get'>): Promise<Result<'browser_http_get'>>;
  httpGet(...args: unknown[]): Promise<Result<'browser_http_get'>> {
    return this.invoke('browser_http_get', args);
  }

  /** Send one Chrome DevTools Protocol command to the tab, or for browser-wide domains to the browser. */
  cdp(
    method: Argument<'browser_cdp', 'method'>,
    params: Argument<'browser_cdp', 'params'>,
    named?: Options<'browser_cdp', 'method' | 'params'>,
  ): Promise<Result<'browser_cdp'>>;
  /** Send one Chrome DevTools Protocol command to the tab, or for browser-wide domains to the browser. */
  cdp(
    method: Argument<'browser_cdp', 'method'>,
    named?: Options<'browser_cdp', 'method'>,
  ): Promise<Result<'browser_cdp'>>;
  /** Send one Chrome DevTools Protocol command to the tab, or for browser-wide domains to the browser. */
  cdp(named: Options<'browser_cdp'>): Promise<Result<'browser_cdp'>>;
  cdp(...args: unknown[]): Promise<Result<'browser_cdp'>> {
    return this.invoke('browser_cdp', args);
  }

  /** Show the console messages and uncaught errors that are new since the last look, with source-mapped stacks. */
  console(named?: Options<'browser_console'>): Promise<Result<'browser_console'>>;
  console(...args: unknown[]): Promise<Result<'browser_console'>> {
    return this.invoke('browser_console', args);
  }

  /** List the requests since the last navigation, failures first. */
  network(
    url: Argument<'browser_network', 'url'>,
    named?: Options<'browser_network', 'url'>,
  ): Promise<Result<'browser_network'>>;
  /** List the requests since the last navigation, failures first. */
  network(named?: Options<'browser_network'>): Promise<Result<'browser_network'>>;
  network(...args: unknown[]): Promise<Result<'browser_network'>> {
    return this.invoke('browser_network', args);
  }

  /** Show one request: headers, timing, both bodies, and a stream's messages. */
  request(
    id: Argument<'browser_request', 'id'>,
    named?: Options<'browser_request', 'id'>,
  ): Promise<Result<'browser_request'>>;
  /** Show one request: headers, timing, both bodies, and a stream's messages. */
  request(named: Options<'browser_request'>): Promise<Result<'browser_request'>>;
  request(...args: unknown[]): Promise<Result<'browser_request'>> {
    return this.invoke('browser_request', args);
  }

  /** Export the tab's requests as HAR 1.2, with secrets masked. */
  har(path: Argument<'browser_har', 'path'>, named?: Options<'browser_har', 'path'>): Promise<Result<'browser_har'>>;
  /** Export the tab's requests as HAR 1.2, with secrets masked. */
  har(named: Options<'browser_har'>): Promise<Result<'browser_har'>>;
  har(...args: unknown[]): Promise<Result<'browser_har'>> {
    return this.invoke('browser_har', args);
  }

  /** Say why an element looks as it does: box, styles, the rules that won, listeners and what covers it. */
  inspect(
    element: Argument<'browser_inspect', 'element'>,
    properties: Argument<'browser_inspect', 'properties'>,
    named?: Options<'browser_inspect', 'element' | 'properties'>,
  ): Promise<Result<'browser_inspect'>>;
  /** Say why an element looks as it does: box, styles, the rules that won, listeners and what covers it. */
  inspect(
    element: Argument<'browser_inspect', 'element'>,
    named?: Options<'browser_inspect', 'element'>,
  ): Promise<Result<'browser_inspect'>>;
  /** Say why an element looks as it does: box, styles, the rules that won, listeners and what covers it. */
  inspect(named: Options<'browser_inspect'>): Promise<Result<'browser_inspect'>>;
  inspect(...args: unknown[]): Promise<Result<'browser_inspect'>> {
    return this.invoke('browser_inspect', args);
  }

  /** Give LCP, CLS, INP and TTFB, each with the element to blame. */
  vitals(named?: Options<'browser_vitals'>): Promise<Result<'browser_vitals'>>;
  vitals(...args: unknown[]): Promise<Result<'browser_vitals'>> {
    return this.invoke('browser_vitals', args);
  }

  /**
   * Compare the page with a baseline picture, and fail if they differ.
   *
   * A baseline that does not exist is written, except under `CI`, where that is a failure.
   */
  compareScreenshot(
    baseline: Argument<'browser_compare_screenshot', 'baseline'>,
    named?: Options<'browser_compare_screenshot', 'baseline'>,
  ): Promise<Result<'browser_compare_screenshot'>>;
  /**
   * Compare the page with a baseline picture, and fail if they differ.
   *
   * A baseline that does not exist is written, except under `CI`, where that is a failure.
   */
  compareScreenshot(named: Options<'browser_compare_screenshot'>): Promise<Result<'browser_compare_screenshot'>>;
  compareScreenshot(...args: unknown[]): Promise<Result<'browser_compare_screenshot'>> {
    return this.invoke('browser_compare_screenshot', args);
  }

  /** Print the page to a PDF file. */
  pdf(path: Argument<'browser_pdf', 'path'>, named?: Options<'browser_pdf', 'path'>): Promise<Result<'browser_pdf'>>;
  /** Print the page to a PDF file. */
  pdf(named: Options<'browser_pdf'>): Promise<Result<'browser_pdf'>>;
  pdf(...args: unknown[]): Promise<Result<'browser_pdf'>> {
    return this.invoke('browser_pdf', args);
  }

  /** Mock, delay, fail or add headers to the session's requests that fit a pattern. The newest route wins. */
  route(
    pattern: Argument<'browser_route', 'pattern'>,
    named?: Options<'browser_route', 'pattern'>,
  ): Promise<Result<'browser_route'>>;
  /** Mock, delay, fail or add headers to the session's requests that fit a pattern. The newest route wins. */
  route(named: Options<'browser_route'>): Promise<Result<'browser_route'>>;
  route(...args: unknown[]): Promise<Result<'browser_route'>> {
    return this.invoke('browser_route', args);
  }

  /** List the session's routes. */
  listRoutes(named?: Options<'browser_list_routes'>): Promise<Result<'browser_list_routes'>>;
  listRoutes(...args: unknown[]): Promise<Result<'browser_list_routes'>> {
    return this.invoke('browser_list_routes', args);
  }

  /** Remove a route, or all of them. */
  unroute(
    id: Argument<'browser_unroute', 'id'>,
    named?: Options<'browser_unroute', 'id'>,
  ): Promise<Result<'browser_unroute'>>;
  /** Remove a route, or all of them. */
  unroute(
    pattern: Argument<'browser_unroute', 'pattern'>,
    named?: Options<'browser_unroute', 'pattern'>,
  ): Promise<Result<'browser_unroute'>>;
  /** Remove a route, or all of them. */
  unroute(named?: Options<'browser_unroute'>): Promise<Result<'browser_unroute'>>;
  unroute(...args: unknown[]): Promise<Result<'browser_unroute'>> {
    return this.invoke('browser_unroute', args);
  }

  /** Answer a site's HTTP authentication from now on. */
  authenticate(
    origin: Argument<'browser_authenticate', 'origin'>,
    username: Argument<'browser_authenticate', 'username'>,
    password: Argument<'browser_authenticate', 'password'>,
    named?: Options<'browser_authenticate', 'origin' | 'username' | 'password'>,
  ): Promise<Result<'browser_authenticate'>>;
  /** Answer a site's HTTP authentication from now on. */
  authenticate(
    username: Argument<'browser_authenticate', 'username'>,
    password: Argument<'browser_authenticate', 'password'>,
    named?: Options<'browser_authenticate', 'username' | 'password'>,
  ): Promise<Result<'browser_authenticate'>>;
  /** Answer a site's HTTP authentication from now on. */
  authenticate(named: Options<'browser_authenticate'>): Promise<Result<'browser_authenticate'>>;
  authenticate(...args: unknown[]): Promise<Result<'browser_authenticate'>> {
    return this.invoke('browser_authenticate', args);
  }

  /** Emulate a device, a locale or a network in the session's tabs, later ones too. What is not named stays. */
  emulate(
    device: Argument<'browser_emulate', 'device'>,
    named?: Options<'browser_emulate', 'device'>,
  ): Promise<Result<'browser_emulate'>>;
  /** Emulate a device, a locale or a network in the session's tabs, later ones too. What is not named stays. */
  emulate(named?: Options<'browser_emulate'>): Promise<Result<'browser_emulate'>>;
  emulate(...args: unknown[]): Promise<Result<'browser_emulate'>> {
    return this.invoke('browser_emulate', args);
  }

  /** Grant or deny permissions. What is not granted is denied, with no prompt. */
  permissions(
    grant: Argument<'browser_permissions', 'grant'>,
    named?: Options<'browser_permissions', 'grant'>,
  ): Promise<Result<'browser_permissions'>>;
  /** Grant or deny permissions. What is not granted is denied, with no prompt. */
  permissions(named?: Options<'browser_permissions'>): Promise<Result<'browser_permissions'>>;
  permissions(...args: unknown[]): Promise<Result<'browser_permissions'>> {
    return this.invoke('browser_permissions', args);
  }

  /** Run a JavaScript file inside the daemon, as the body of an async function. */
  runScript(
    path: Argument<'browser_run_script', 'path'>,
    named?: Options<'browser_run_script', 'path'>,
  ): Promise<Result<'browser_run_script'>>;
  /** Run a JavaScript file inside the daemon, as the body of an async function. */
  runScript(named: Options<'browser_run_script'>): Promise<Result<'browser_run_script'>>;
  runScript(...args: unknown[]): Promise<Result<'browser_run_script'>> {
    return this.invoke('browser_run_script', args);
  }

  /** Run task files. All are checked before any runs; if one fails, the call does. */
  runTask(
    paths: Argument<'browser_run_task', 'paths'>,
    named?: Options<'browser_run_task', 'paths'>,
  ): Promise<Result<'browser_run_task'>>;
  /** Run task files. All are checked before any runs; if one fails, the call does. */
  runTask(named: Options<'browser_run_task'>): Promise<Result<'browser_run_task'>>;
  runTask(...args: unknown[]): Promise<Result<'browser_run_task'>> {
    return this.invoke('browser_run_task', args);
  }

  /** Start to record what clients and people do in the session. */
  recordStart(named?: Options<'browser_record_start'>): Promise<Result<'browser_record_start'>>;
  recordStart(...args: unknown[]): Promise<Result<'browser_record_start'>> {
    return this.invoke('browser_record_start', args);
  }

  /** Stop recording, and save it as a task file. */
  recordStop(
    path: Argument<'browser_record_stop', 'path'>,
    named?: Options<'browser_record_stop', 'path'>,
  ): Promise<Result<'browser_record_stop'>>;
  /** Stop recording, and save it as a task file. */
  recordStop(named: Options<'browser_record_stop'>): Promise<Result<'browser_record_stop'>>;
  recordStop(...args: unknown[]): Promise<Result<'browser_record_stop'>> {
    return this.invoke('browser_record_stop', args);
  }

  /** Give an element's durable query, and what else is known that could find it again. */
  identify(
    element: Argument<'browser_identify', 'element'>,
    named?: Options<'browser_identify', 'element'>,
  ): Promise<Result<'browser_identify'>>;
  /** Give an element's durable query, and what else is known that could find it again. */
  identify(named: Options<'browser_identify'>): Promise<Result<'browser_identify'>>;
  identify(...args: unknown[]): Promise<Result<'browser_identify'>> {
    return this.invoke('browser_identify', args);
  }

  /** Write a task as a Playwright test. */
  export(
    path: Argument<'browser_export', 'path'>,
    to: Argument<'browser_export', 'to'>,
    named?: Options<'browser_export', 'path' | 'to'>,
  ): Promise<Result<'browser_export'>>;
  /** Write a task as a Playwright test. */
  export(
    path: Argument<'browser_export', 'path'>,
    named?: Options<'browser_export', 'path'>,
  ): Promise<Result<'browser_export'>>;
  /** Write a task as a Playwright test. */
  export(named: Options<'browser_export'>): Promise<Result<'browser_export'>>;
  export(...args: unknown[]): Promise<Result<'browser_export'>> {
    return this.invoke('browser_export', args);
  }

  /** Start to write a trace of the session's calls. */
  traceStart(named?: Options<'browser_trace_start'>): Promise<Result<'browser_trace_start'>>;
  traceStart(...args: unknown[]): Promise<Result<'browser_trace_start'>> {
    return this.invoke('browser_trace_start', args);
  }

  /** End the session's trace. */
  traceStop(named?: Options<'browser_trace_stop'>): Promise<Result<'browser_trace_stop'>>;
  traceStop(...args: unknown[]): Promise<Result<'browser_trace_stop'>> {
    return this.invoke('browser_trace_stop', args);
  }

  /** Turn a trace into one offline HTML page. */
  traceShow(
    trace: Argument<'browser_trace_show', 'trace'>,
    to: Argument<'browser_trace_show', 'to'>,
    named?: Options<'browser_trace_show', 'trace' | 'to'>,
  ): Promise<Result<'browser_trace_show'>>;
  /** Turn a trace into one offline HTML page. */
  traceShow(
    trace: Argument<'browser_trace_show', 'trace'>,
    named?: Options<'browser_trace_show', 'trace'>,
  ): Promise<Result<'browser_trace_show'>>;
  /** Turn a trace into one offline HTML page. */
  traceShow(named?: Options<'browser_trace_show'>): Promise<Result<'browser_trace_show'>>;
  traceShow(...args: unknown[]): Promise<Result<'browser_trace_show'>> {
    return this.invoke('browser_trace_show', args);
  }

  /**
   * Receive a tab's frames on this connection, as `browser_frame` notifications, until `browser_unsubscribe`.
   *
   * A subscriber that reads too slowly skips frames, and always gets the newest.
   */
  screencast(named?: Options<'browser_screencast'>): Promise<Result<'browser_screencast'>>;
  screencast(...args: unknown[]): Promise<Result<'browser_screencast'>> {
    return this.invoke('browser_screencast', args);
  }

  /** Pass on a person's mouse and keyboard from a live view. Nothing is checked, awaited or reported. */
  input(named: Options<'browser_input'>): Promise<Result<'browser_input'>>;
  input(...args: unknown[]): Promise<Result<'browser_input'>> {
    return this.invoke('browser_input', args);
  }

  /** Ask a person to click an element, in the window or a live view, and describe it. The click does not reach the page. */
  pick(
    prompt: Argument<'browser_pick', 'prompt'>,
    named?: Options<'browser_pick', 'prompt'>,
  ): Promise<Result<'browser_pick'>>;
  /** Ask a person to click an element, in the window or a live view, and describe it. The click does not reach the page. */
  pick(named?: Options<'browser_pick'>): Promise<Result<'browser_pick'>>;
  pick(...args: unknown[]): Promise<Result<'browser_pick'>> {
    return this.invoke('browser_pick', args);
  }

  /** Say whether a CAPTCHA or a login stands in the page. */
  findBarrier(named?: Options<'browser_find_barrier'>): Promise<Result<'browser_find_barrier'>>;
  findBarrier(...args: unknown[]): Promise<Result<'browser_find_barrier'>> {
    return this.invoke('browser_find_barrier', args);
  }

  /**
   * Ask a person to do something in the page, such as log in, and wait until they have.
   *
   * It ends with `browser_resume`, or when the CAPTCHA or password field that the page had is gone.
   */
  handoff(
    reason: Argument<'browser_handoff', 'reason'>,
    named?: Options<'browser_handoff', 'reason'>,
  ): Promise<Result<'browser_handoff'>>;
  /**
   * Ask a person to do something in the page, such as log in, and wait until they have.
   *
   * It ends with `browser_resume`, or when the CAPTCHA or password field that the page had is gone.
   */
  handoff(named: Options<'browser_handoff'>): Promise<Result<'browser_handoff'>>;
  handoff(...args: unknown[]): Promise<Result<'browser_handoff'>> {
    return this.invoke('browser_handoff', args);
  }

  /** End the session's hand-off, or if it has none, the only one that is waiting. */
  resume(named?: Options<'browser_resume'>): Promise<Result<'browser_resume'>>;
  resume(...args: unknown[]): Promise<Result<'browser_resume'>> {
    return this.invoke('browser_resume', args);
  }

  /**
   * Create a session with options. Any other call creates its session with the defaults.
   *
   * Repeating the options of a session that exists is harmless; other options are an error.
   */
  sessionNew(
    session: Argument<'browser_session_new', 'session'>,
    named?: Options<'browser_session_new', 'session'>,
  ): Promise<Result<'browser_session_new'>>;
  /**
   * Create a session with options. Any other call creates its session with the defaults.
   *
   * Repeating the options of a session that exists is harmless; other options are an error.
   */
  sessionNew(named: Options<'browser_session_new'>): Promise<Result<'browser_session_new'>>;
  sessionNew(...args: unknown[]): Promise<Result<'browser_session_new'>> {
    return this.invoke('browser_session_new', args);
  }

  /** List the sessions. */
  sessionList(named?: Options<'browser_session_list'>): Promise<Result<'browser_session_list'>>;
  sessionList(...args: unknown[]): Promise<Result<'browser_session_list'>> {
    return this.invoke('browser_session_list', args);
  }

  /** Close a session and the tabs that it opened. Adopted tabs are released, not closed. */
  sessionClose(
    session: Argument<'browser_session_close', 'session'>,
    named?: Options<'browser_session_close', 'session'>,
  ): Promise<Result<'browser_session_close'>>;
  /** Close a session and the tabs that it opened. Adopted tabs are released, not closed. */
  sessionClose(named?: Options<'browser_session_close'>): Promise<Result<'browser_session_close'>>;
  sessionClose(...args: unknown[]): Promise<Result<'browser_session_close'>> {
    return this.invoke('browser_session_close', args);
  }

  /**
   * Connect to a running browser, which new sessions then use.
   *
   * One attempt is made, and it waits while the browser asks its user for approval.
   */
  connect(
    endpoint: Argument<'browser_connect', 'endpoint'>,
    named?: Options<'browser_connect', 'endpoint'>,
  ): Promise<Result<'browser_connect'>>;
  /**
   * Connect to a running browser, which new sessions then use.
   *
   * One attempt is made, and it waits while the browser asks its user for approval.
   */
  connect(named?: Options<'browser_connect'>): Promise<Result<'browser_connect'>>;
  connect(...args: unknown[]): Promise<Result<'browser_connect'>> {
    return this.invoke('browser_connect', args);
  }

  /** Restart the connection to the attached browser, or restart the launched one. */
  reconnect(named?: Options<'browser_reconnect'>): Promise<Result<'browser_reconnect'>>;
  reconnect(...args: unknown[]): Promise<Result<'browser_reconnect'>> {
    return this.invoke('browser_reconnect', args);
  }

  /** Let go of the attached browser and leave it as it was. */
  disconnect(named?: Options<'browser_disconnect'>): Promise<Result<'browser_disconnect'>>;
  disconnect(...args: unknown[]): Promise<Result<'browser_disconnect'>> {
    return this.invoke('browser_disconnect', args);
  }

  /**
   * Receive the session's events on this connection, as `browser_event` notifications.
   *
   * A subscriber that reads too slowly loses events, and is told how many.
   */
  subscribe(
    events: Argument<'browser_subscribe', 'events'>,
    named?: Options<'browser_subscribe', 'events'>,
  ): Promise<Result<'browser_subscribe'>>;
  /**
   * Receive the session's events on this connection, as `browser_event` notifications.
   *
   * A subscriber that reads too slowly loses events, and is told how many.
   */
  subscribe(named?: Options<'browser_subscribe'>): Promise<Result<'browser_subscribe'>>;
  subscribe(...args: unknown[]): Promise<Result<'browser_subscribe'>> {
    return this.invoke('browser_subscribe', args);
  }

  /** End a subscription. */
  unsubscribe(named: Options<'browser_unsubscribe'>): Promise<Result<'browser_unsubscribe'>>;
  unsubscribe(...args: unknown[]): Promise<Result<'browser_unsubscribe'>> {
    return this.invoke('browser_unsubscribe', args);
  }

  /** List cookies: those of the current site, or in an isolated session all of them. */
  getCookies(
    url: Argument<'browser_get_cookies', 'url'>,
    named?: Options<'browser_get_cookies', 'url'>,
  ): Promise<Result<'browser_get_cookies'>>;
  /** List cookies: those of the current site, or in an isolated session all of them. */
  getCookies(named?: Options<'browser_get_cookies'>): Promise<Result<'browser_get_cookies'>>;
  getCookies(...args: unknown[]): Promise<Result<'browser_get_cookies'>> {
    return this.invoke('browser_get_cookies', args);
  }

  /** Set a cookie. */
  setCookie(
    name: Argument<'browser_set_cookie', 'name'>,
    value: Argument<'browser_set_cookie', 'value'>,
    named?: Options<'browser_set_cookie', 'name' | 'value'>,
  ): Promise<Result<'browser_set_cookie'>>;
  /** Set a cookie. */
  setCookie(named: Options<'browser_set_cookie'>): Promise<Result<'browser_set_cookie'>>;
  setCookie(...args: unknown[]): Promise<Result<'browser_set_cookie'>> {
    return this.invoke('browser_set_cookie', args);
  }

  /** Delete cookies: those of the current site, or in an isolated session all of them. */
  clearCookies(
    name: Argument<'browser_clear_cookies', 'name'>,
    named?: Options<'browser_clear_cookies', 'name'>,
  ): Promise<Result<'browser_clear_cookies'>>;
  /** Delete cookies: those of the current site, or in an isolated session all of them. */
  clearCookies(named?: Options<'browser_clear_cookies'>): Promise<Result<'browser_clear_cookies'>>;
  clearCookies(...args: unknown[]): Promise<Result<'browser_clear_cookies'>> {
    return this.invoke('browser_clear_cookies', args);
  }

  /** List the current page's web storage. */
  getStorage(
    key: Argument<'browser_get_storage', 'key'>,
    named?: Options<'browser_get_storage', 'key'>,
  ): Promise<Result<'browser_get_storage'>>;
  /** List the current page's web storage. */
  getStorage(named?: Options<'browser_get_storage'>): Promise<Result<'browser_get_storage'>>;
  getStorage(...args: unknown[]): Promise<Result<'browser_get_storage'>> {
    return this.invoke('browser_get_storage', args);
  }

  /** Set a key of the current page's web storage. */
  setStorage(
    key: Argument<'browser_set_storage', 'key'>,
    value: Argument<'browser_set_storage', 'value'>,
    named?: Options<'browser_set_storage', 'key' | 'value'>,
  ): Promise<Result<'browser_set_storage'>>;
  /** Set a key of the current page's web storage. */
  setStorage(named: Options<'browser_set_storage'>): Promise<Result<'browser_set_storage'>>;
  setStorage(...args: unknown[]): Promise<Result<'browser_set_storage'>> {
    return this.invoke('browser_set_storage', args);
  }

  /** Delete a key, or all, of the current page's web storage. */
  clearStorage(
    key: Argument<'browser_clear_storage', 'key'>,
    named?: Options<'browser_clear_storage', 'key'>,
  ): Promise<Result<'browser_clear_storage'>>;
  /** Delete a key, or all, of the current page's web storage. */
  clearStorage(named?: Options<'browser_clear_storage'>): Promise<Result<'browser_clear_storage'>>;
  clearStorage(...args: unknown[]): Promise<Result<'browser_clear_storage'>> {
    return this.invoke('browser_clear_storage', args);
  }

  /**
   * Save a login, as a Playwright `storageState` file that only its owner can read.
   *
   * It covers the current site, or in an isolated session every site.
   */
  saveState(
    path: Argument<'browser_save_state', 'path'>,
    named?: Options<'browser_save_state', 'path'>,
  ): Promise<Result<'browser_save_state'>>;
  /**
   * Save a login, as a Playwright `storageState` file that only its owner can read.
   *
   * It covers the current site, or in an isolated session every site.
   */
  saveState(named: Options<'browser_save_state'>): Promise<Result<'browser_save_state'>>;
  saveState(...args: unknown[]): Promise<Result<'browser_save_state'>> {
    return this.invoke('browser_save_state', args);
  }

  /**
   * Load a login from a Playwright `storageState` file.
   *
   * In a session that shares its logins and is on a site, it covers only that site.
   */
  loadState(
    path: Argument<'browser_load_state', 'path'>,
    named?: Options<'browser_load_state', 'path'>,
  ): Promise<Result<'browser_load_state'>>;
  /**
   * Load a login from a Playwright `storageState` file.
   *
   * In a session that shares its logins and is on a site, it covers only that site.
   */
  loadState(named: Options<'browser_load_state'>): Promise<Result<'browser_load_state'>>;
  loadState(...args: unknown[]): Promise<Result<'browser_load_state'>> {
    return this.invoke('browser_load_state', args);
  }

  /** Describe the daemon, its browsers and sessions, and the current page. It never waits on a page. */
  status(named?: Options<'browser_status'>): Promise<Result<'browser_status'>>;
  status(...args: unknown[]): Promise<Result<'browser_status'>> {
    return this.invoke('browser_status', args);
  }

  /**
   * Close the browsers that tabd launched, saving their cookies, and end the daemon.
   *
   * It names the sessions that lose tabs or storage. Their options, routes and recordings are kept.
   */
  stop(named?: Options<'browser_stop'>): Promise<Result<'browser_stop'>>;
  stop(...args: unknown[]): Promise<Result<'browser_stop'>> {
    return this.invoke('browser_stop', args);
  }
}
