// Detects what needs a user: a CAPTCHA or a login.

import { getAccessibleName } from '../aria/names.js';
import { DIALOG_SELECTOR } from '../dom/markup.js';
import { matchesSelector } from '../dom/native.js';
import { isSmallPage, selectAll } from '../dom/roots.js';
import { findClosest } from '../dom/tree.js';
import { isVisible } from '../layout/visibility.js';
import { isSecret } from '../security/secret-fields.js';

/** @type {Record<string, string>} Widgets that show no challenge, such as reCAPTCHA's badge, are left out. */
const CAPTCHA_WIDGETS = {
  recaptcha: 'iframe[src*="/recaptcha/"]:not([src*="size=invisible"]),div.g-recaptcha:not([data-size=invisible])',
  hcaptcha: 'iframe[src*="hcaptcha"]:not([src*="invisible"]),div.h-captcha:not([data-size=invisible])',
  turnstile: 'iframe[src*="challenges.cloudflare.com"],.cf-turnstile',
  other:
    'iframe:is([src*=captcha i],[title*=captcha i],[src*=arkoselabs],[src*=geetest])' +
    ':not([src*=invisible],[src*="/embed/"],[allowfullscreen]),' +
    'input:is([name*=captcha i],[id*=captcha i],[placeholder*=captcha i],[aria-label*=captcha i])' +
    ':is(:not([type]),[type=text],[type=number],[type=tel])',
};

const CAPTCHA_URL = /captcha|challenges\.cloudflare\.com|arkoselabs|geetest/i;
const CAPTCHA_TOKENS = '[name=g-recaptcha-response],[name=h-captcha-response],[name=cf-turnstile-response]';

const CHALLENGE_TEXT =
  /(verify|verifying|confirm|prove) (that )?you(['’]re| are) (a )?(human|not a (ro)?bot)|are you a (human|robot)|i(['’]m| am) not a robot/i;

/** A page with more text than this is not a challenge page. */
const MAX_CHALLENGE_PAGE_LENGTH = 800;
/** With at most this many controls outside the login form, the page counts as requiring a login. */
const MAX_LOGIN_PAGE_CONTROLS = 12;
const SIGN_UP_TEXT = /^(sign ?up|register|join|create (\w+ ){0,2}account)/i;

/** @param {Element} el */
function isVisibleWithArea(el) {
  const { width, height, bottom, right } = el.getBoundingClientRect();
  return (
    width > 10 &&
    height > 10 &&
    bottom + scrollY > 0 &&
    (right + scrollX > 0 || document.dir === 'rtl') &&
    isVisible(el)
  );
}

function findCaptcha() {
  // A widget's own frame cannot detect that it has been solved.
  if (window !== top && CAPTCHA_URL.test(location.host + location.pathname)) return undefined;
  if (selectAll(CAPTCHA_TOKENS).some((el) => /** @type {Field} */ (el).value)) return undefined;
  const widget = Object.keys(CAPTCHA_WIDGETS).find((kind) => selectAll(CAPTCHA_WIDGETS[kind]).some(isVisibleWithArea));
  if (widget || window !== top || !document.body || !isSmallPage()) return widget;
  const text = document.body.innerText;
  return text.length < MAX_CHALLENGE_PAGE_LENGTH && CHALLENGE_TEXT.test(text) ? 'other' : undefined;
}

/** @param {Element} field */
function isLoginRequired(field) {
  if (findClosest(field, (el) => matchesSelector(el, DIALOG_SELECTOR))) return true;
  const form = field.closest('form');
  const others = selectAll('a[href],button,input,select,textarea').filter((el) => !form?.contains(el));
  return others.length < 200 && others.filter(isVisibleWithArea).length <= MAX_LOGIN_PAGE_CONTROLS;
}

/** @param {Element[]} passwords */
function isSignUpForm(passwords) {
  if (passwords.length > 1 || matchesSelector(passwords[0], '[autocomplete~=new-password]')) return true;
  const submit = passwords[0].closest('form')?.querySelector('[type=submit],button:not([type])');
  return Boolean(submit && SIGN_UP_TEXT.test(getAccessibleName(submit, 'button')));
}

/** @returns {Barrier} */
export function detectChallenge() {
  // A revealed password or a one-time code is still part of a login.
  const passwords = selectAll('input').filter(isSecret).filter(isVisibleWithArea);
  const codes = selectAll('input[autocomplete~=one-time-code]').filter(isVisibleWithArea);
  const field = passwords[0] ?? codes[0];
  const isLogin = Boolean(field) && (passwords.length === 0 || !isSignUpForm(passwords));
  return { captcha: findCaptcha(), password: Boolean(field), loginWall: isLogin && isLoginRequired(field) };
}
