import { pageRoot } from "../dom";

const CHROME =
  "nav,aside,footer,form[role=search],dialog,[role=navigation],[role=complementary],[role=contentinfo],[role=banner],[role=search]";
const CLUTTER =
  /(?:^|[\s_-])(?:comments?|share|social|related|promo|advert(?:isement)?|ads?|sidebar|newsletter|breadcrumbs?|navbox|toc|cookie)(?:$|[\s_-])/i;

function proseLength(block: Element): number {
  const linked = [...block.querySelectorAll("a")].reduce((sum, link) => sum + link.textContent.length, 0);
  const length = block.textContent.trim().length;
  return length < 40 || linked > length * 0.7 ? 0 : length;
}

/** The smallest element that holds most of the page's prose, and a test for the clutter inside it. */
export function findArticle(): { root: Element; title: Element | undefined; skip: (element: Element) => boolean } {
  const prose = new Map<Element, number>();
  for (const block of document.querySelectorAll("p,pre,blockquote,div:not(:has(>:not(br,a,b,i,em,strong,span,img)))")) {
    const length = block.closest(CHROME) || !block.checkVisibility() ? 0 : proseLength(block);
    for (let node = length ? block.parentElement : null; node; node = node.parentElement) {
      prose.set(node, (prose.get(node) ?? 0) + length);
    }
  }
  const weightOf = (element: Element): number => prose.get(element) ?? 0;
  const marked = [...document.querySelectorAll("article,main,[role=main]")].toSorted(
    (a, b) => weightOf(b) - weightOf(a),
  );
  let root = marked.find((element) => weightOf(element) >= weightOf(pageRoot()) * 0.3) ?? pageRoot();
  for (let inner; root.localName !== "article"; root = inner) {
    inner = [...root.children].find((child) => weightOf(child) > weightOf(root) * 0.8);
    if (!inner) break;
  }
  const total = weightOf(root);
  const headings = [...document.querySelectorAll("h1")].filter(
    (heading) => !heading.closest(CHROME) && heading.checkVisibility(),
  );
  const before = headings.findLast(
    (heading) => heading.compareDocumentPosition(root) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  return {
    root,
    title: root.querySelector("h1") ? undefined : before,
    skip: (element) =>
      element !== root &&
      weightOf(element) <= total * 0.3 &&
      (element.matches(`${CHROME},body > header`) || CLUTTER.test(`${element.getAttribute("class")} ${element.id}`)),
  };
}
