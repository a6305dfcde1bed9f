"""What measures a page. It runs in a world of its own, which the page's scripts and its policy do not reach."""

# axe-core's own selectors quote pieces of attributes, and a piece of a secret cannot be recognised.
_DESCRIBE = """
  const parent = element => element.parentElement ?? element.getRootNode().host;
  const step = element => {
    if (element.id) return `${element.localName}#${element.id}`;
    const alike = [...element.parentNode.children].filter(other => other.localName === element.localName);
    return element.localName + [...element.classList].slice(0, 1).map(name => '.' + name)
      + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '');
  };
  const path = element => {
    const above = parent(element);
    return (element.id || !above || above === document.body ? '' : path(above) + ' > ') + step(element);
  };
  const describe = element => {
    const shown = element.matches('html, body') ? '' : element.innerText?.trim();
    const words = shown || element.getAttribute('name') || element.getAttribute('src')?.split(/[?,]/)[0] || '';
    return {element: path(element), tag: element.localName, words: words.slice(0, 2000)};
  };
"""

# Preloading would fetch style sheets and media. A frame would be asked to scan itself, and never answer.
SCAN = (
    "async (rules, kept) => {"
    + _DESCRIBE
    + """
  const results = await axe.run(document, {
    preload: false, iframes: false, selectors: false, elementRef: true, resultTypes: ['violations', 'incomplete'],
    ...(rules && {runOnly: rules}),
  });
  const detail = (rule, node) => {
    const {contrastRatio, fgColor, bgColor, expectedContrastRatio} = node.any[0]?.data ?? {};
    return contrastRatio && fgColor && bgColor
      ? `${fgColor} on ${bgColor} is ${contrastRatio}:1, needs ${expectedContrastRatio}` : rule.help;
  };
  const groups = rules => rules.map(rule => ({
    rule: rule.id,
    count: rule.nodes.length,
    items: rule.nodes.slice(0, kept)
      .map(node => ({...describe(node.element), impact: node.impact ?? '', detail: detail(rule, node)})),
  }));
  return {found: groups(results.violations), undecided: groups(results.incomplete), version: axe.version};
}"""
)

# The causes are the outermost elements that pass the edge. What scrolls or is clipped inside a box causes nothing.
OVERFLOW = (
    "kept => {"
    + _DESCRIBE
    + """
  const root = document.documentElement, page = document.scrollingElement ?? root, width = page.clientWidth;
  if (page.scrollWidth <= width) return {found: []};
  const backwards = getComputedStyle(document.body ?? root).direction === 'rtl';
  const past = box => Math.round(backwards ? -box.left - scrollX : box.right + scrollX - width);
  const ownText = element => [...element.childNodes].filter(node => node.nodeType === Node.TEXT_NODE).map(node => {
    const range = new Range();
    range.selectNode(node);
    return past(range.getBoundingClientRect());
  });
  const causes = element => {
    const style = getComputedStyle(element), box = element.getBoundingClientRect();
    if (style.position === 'fixed' || style.display === 'none') return [];
    if (past(box) > 0) return [[element, past(box)]];
    if (style.overflowX !== 'visible' && !element.matches('html, body')) return [];
    const text = ownText(element).reduce((most, by) => Math.max(most, by), 0);
    const inner = [...element.children, ...element.shadowRoot?.children ?? []].flatMap(causes);
    return text > 0 ? [[element, text], ...inner] : inner;
  };
  const found = causes(root).sort((one, other) => other[1] - one[1]);
  if (!found.length) found.push([root, page.scrollWidth - width]);
  const items = found.slice(0, kept).map(([element, by]) => ({...describe(element), detail: `${by} px past the edge`}));
  return {found: [{rule: 'overflow', count: found.length, items}]};
}"""
)

SIZES = """() => Object.fromEntries(['navigation', 'resource'].flatMap(type => performance.getEntriesByType(type))
  .filter(entry => entry.encodedBodySize).map(entry => [entry.name.split('#')[0], entry.encodedBodySize]))"""
