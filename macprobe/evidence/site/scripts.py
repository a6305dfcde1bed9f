"""What runs inside the page."""

# The document, its open shadow roots and its same-origin frames: innerText and selectors enter neither.
ROOTS = """
  const within = root => [root, ...[...root.querySelectorAll('*')].flatMap(element => {
    const inner = element.shadowRoot ?? (/^i?frame$/.test(element.localName) && element.contentDocument);
    return inner ? within(inner) : [];
  })];
  const roots = within(document);
  const all = selector => roots.flatMap(root => [...root.querySelectorAll(selector)]);
  const shown = root => root.host
    ? [...root.children].filter(child => child.checkVisibility())
    : [root.body ?? root.documentElement];
  const passwordFields = () => all('input[type=password], input[autocomplete$=password]');
  const text = () => roots.flatMap(shown).map(part => part?.innerText ?? part?.textContent).filter(Boolean).join('\\n');
"""

# A timer that is about to fire is the only sign that a complete-looking page has more to show.
COUNT_TIMERS = """(() => {
  const pending = window[Symbol.for('macprobe.timers')] = new Set();
  const {setTimeout: set, clearTimeout: clear} = window;
  window.setTimeout = (action, delay, ...rest) => {
    const id = set(action, delay, ...rest);
    if (!(delay > 2500)) { pending.add(id); set(() => pending.delete(id), delay); }
    return id;
  };
  window.clearTimeout = id => { pending.delete(id); clear(id); };
})()"""

# What is in a closed shadow root is on the screen like the rest.
OPEN_SHADOWS = """(() => {
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) { return attach.call(this, {...options, mode: 'open'}); };
})()"""

# The policy is added at each use, since a frame can keep its window and get a new document.
# It counts only in a head, and stays in force once it is taken out again. Workers made from blobs inherit it.
RESTRAIN = """policy => {
  const addPolicy = () => {
    const head = document.documentElement.appendChild(document.createElement('head'));
    head.append(Object.assign(document.createElement('meta'), {httpEquiv: 'Content-Security-Policy', content: policy}));
    head.remove();
  };
  for (const name of ['WebSocket', 'WebSocketStream', 'WebTransport', 'Worker', 'SharedWorker']) {
    window[name] &&= new Proxy(window[name], {construct: (...call) => (addPolicy(), Reflect.construct(...call))});
  }
  window.open = () => null;
}"""

PROBE = (
    "() => {"
    + ROOTS
    + """
  const words = text().trim();
  const placeholder = /^\\W*(loading|please wait|one moment)(\\W*|.{0,40}(\\.\\.\\.|…))$/im;
  const spinners = all('[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])');
  const refresh = document.querySelector('meta[http-equiv=refresh i]');
  return {
    length: words.length,
    parsing: document.readyState === 'loading',
    loading: document.scripts.length > 0
      && (!words || placeholder.test(words) || spinners.some(spinner => spinner.checkVisibility())),
    busy: document.readyState !== 'complete'
      || window[Symbol.for('macprobe.timers')]?.size > 0
      || parseFloat(refresh?.content) < 3,
  };
}"""
)

# Fields are emptied and kept empty, since the page goes on running while it is captured.
FORGET_PASSWORDS = (
    "() => {"
    + ROOTS
    + """
  const empty = () => passwordFields().forEach(field => {
    field.value = '';
    Object.defineProperty(field, 'value', {get: () => '', set() {}, configurable: true});
  });
  empty();
  roots.forEach(root => new MutationObserver(empty).observe(root, {childList: true, subtree: true}));
}"""
)

# One JSON string: Playwright is slow to pass thousands of small objects.
READ = (
    "() => {"
    + ROOTS
    + """
  const inside = (element, selector) => {
    const host = element.getRootNode().host;
    return element.closest(selector) ?? (host ? inside(host, selector) : null);
  };
  // A header or footer is the site's own only outside every section.
  const framesPage = part => part && !inside(part, 'main, [role~=main], article, section, aside, dialog, li, tr');
  const navigation = 'nav, [role~=navigation], [role~=menubar], [role~=doc-toc], [role~=banner], [role~=contentinfo]';
  const control = '[role~=button], [role~=switch], [role~=checkbox], [role~=menuitemcheckbox], [role~=menuitemradio]';
  const acting = ({name, value}) => /^(data-)?(turbo-|ajax-)?method$/.test(name)
    ? value.toLowerCase() !== 'get'
    : /^(data-)?((turbo-|hx-)?confirm|hx-(post|put|patch|delete)|remote|onclick)$/.test(name);
  const links = all('a[href], area[href]').filter(link => typeof link.href === 'string').map(link => ({
    url: link.href,
    download: link.hasAttribute('download'),
    acts: /\\bnofollow\\b/i.test(link.rel) || [...link.attributes].some(acting) || !!link.querySelector('button')
      || !!inside(link, `${control}, button, form[method=post i]:not(body > form)`),
    in_navigation: !!(inside(link, navigation) || framesPage(inside(link, 'header, footer'))),
    shown: link.checkVisibility({visibilityProperty: true, opacityProperty: true}),
  }));
  const passwords = passwordFields().flatMap(field => [field.value, field.defaultValue]);
  // A form that changes a password has more than one such field.
  const signIn = passwordFields().filter(field => field.checkVisibility() && !field.value).length === 1;
  return JSON.stringify({title: document.title, type: document.contentType, text: text(), links, passwords, signIn});
}"""
)

STORAGE = """() => ({
  origin: location.origin,
  localStorage: Object.entries(localStorage).map(([name, value]) => ({name, value})),
})"""

# Gives the page's height. Elements are placed from the window's corner, so that has to be the page's too.
TO_TOP = """() => {
  scrollTo({left: 0, top: 0, behavior: 'instant'});
  return Math.max(document.documentElement.scrollHeight, document.body?.scrollHeight ?? 0);
}"""
