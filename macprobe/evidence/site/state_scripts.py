"""What runs inside the page of a walk."""

from macprobe.evidence.site.scripts import ROOTS

# A walk has one tab, so what would open another opens here.
STAY_IN_TAB = """for (const type of ['click', 'submit']) addEventListener(type, event => {
  for (const part of event.composedPath()) if (part.matches?.('a[target=_blank], form[target=_blank]')) {
    part.target = '_self';
  }
}, true)"""

IS_PASSWORD = "field => (field.control ?? field).matches('[type=password], [autocomplete$=password]')"

IS_COVERED = """element => {
  const {x, y, width, height} = element.getBoundingClientRect();
  return !element.contains(element.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
}"""

KEEP_IN_VIEW = "element => { window[Symbol.for('macprobe.target')] = element; }"

SHOW = "(element, atTop) => element.scrollIntoView({block: atTop ? 'start' : 'nearest', behavior: 'instant'})"

# An application often scrolls a pane, and not the window.
SCROLL_TO_EDGE = """edge => {
  const scrolls = part => part.scrollHeight > part.clientHeight && /auto|scroll/.test(getComputedStyle(part).overflowY);
  let pane = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  while (pane && (pane === document.body || !scrolls(pane))) pane = pane.parentElement;
  pane ??= document.scrollingElement;
  window[Symbol.for('macprobe.target')] = null;
  pane.scrollTo({top: edge === 'top' ? 0 : pane.scrollHeight, behavior: 'instant'});
}"""

# After a frame, in which the page hears of a new size or colour scheme, its transitions jump to their ends.
COME_TO_REST = """async () => {
  await new Promise(requestAnimationFrame);
  for (const animation of document.getAnimations()) {
    if (animation.playbackRate && isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
}"""

# Gives `show`, which finds the same place after the page has been laid out for another width, and `release`.
# Until then secrets in fields are bullets. The page's own setter is passed by, so that it sees no change.
HOLD = (
    "secrets => {"
    + ROOTS
    + """
  const put = (field, value) => Reflect.set(Object.getPrototypeOf(field), 'value', value, field);
  const typed = all('input, textarea').filter(field => secrets.some(secret => field.value.includes(secret)));
  const masked = [...passwordFields().filter(field => field.value), ...typed].map(field => [field, field.value]);
  masked.forEach(([field]) => put(field, '••••••••'));

  const panes = [...new Set([document.scrollingElement, ...all('*')])].filter(pane => pane?.scrollTop > 0)
    .map(pane => ({pane, top: pane.scrollTop, atEnd: pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 1}));
  const box = element => element.getBoundingClientRect();
  const inView = element => element?.isConnected && box(element).bottom > 0 && box(element).top < innerHeight;
  const target = window[Symbol.for('macprobe.target')];
  const anchor = inView(target) ? target
    : panes.length && !panes.some(({atEnd}) => atEnd) && document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  const [width, anchorTop] = [innerWidth, anchor && box(anchor).top];
  const show = () => {
    const resized = innerWidth !== width;
    for (const {pane, top, atEnd} of panes) {
      pane.scrollTo({top: resized && atEnd ? pane.scrollHeight : top, behavior: 'instant'});
    }
    if (!resized || !anchor) return;
    const around = panes.findLast(({pane}) => pane.contains(anchor));
    around?.pane.scrollBy({top: box(anchor).top - anchorTop, behavior: 'instant'});
    if (anchor === target && !document.querySelector('dialog:modal')) {
      anchor.scrollIntoView({block: 'nearest', behavior: 'instant'});
    }
  };
  return {show, release: () => { show(); masked.forEach(([field, value]) => put(field, value)); }};
}"""
)
