// Writes the manual to dist/manual/: a page for each docs/*.md, in the order of the table in docs/README.md.

import { existsSync } from "node:fs";
import { cp, mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { Marked, Renderer } from "marked";
import { getHeadingList, gfmHeadingId } from "marked-gfm-heading-id";

const INDEX = "README.md";
const OUT = "dist/manual";

const addressOf = (file) => (file === INDEX ? "index.html" : file.replace(/\.md$/, ".html"));

const renderer = {
  link(token) {
    // The rest of the checkout is not published.
    if (token.href.startsWith("../")) return this.parser.parseInline(token.tokens);
    return Renderer.prototype.link.call(this, { ...token, href: token.href.replace(/^[\w-]+\.md/, addressOf) });
  },
  // What may scroll sideways must be within reach of the keyboard.
  table(token) {
    return `<div class="table" tabindex="0">${Renderer.prototype.table.call(this, token)}</div>\n`;
  },
  code(token) {
    return Renderer.prototype.code.call(this, token).replace("<pre>", '<pre tabindex="0">');
  },
};
const markdown = new Marked(gfmHeadingId(), { renderer });
const sourceOf = (file) => readFile(`docs/${file}`, "utf8");

/** Each page's file with its name in the navigation. One that the index forgets comes last. */
async function contents() {
  const files = (await readdir("docs")).filter((file) => file.endsWith(".md")).sort();
  const table = markdown.lexer(await sourceOf(INDEX)).findLast((token) => token.type === "table");
  const listed = table.rows.map(([cell]) => cell.tokens[0]).map(({ href, text }) => [href, text]);
  const names = new Map([[INDEX, "Overview"], ...listed.filter(([file]) => files.includes(file))]);
  return [...names, ...files.filter((file) => !names.has(file)).map((file) => [file, file.replace(/\.md$/, "")])];
}

function navigation(pages, current, headings) {
  const section = ({ id, text }) => `<li><a href="#${id}">${text}</a>`;
  const sections = headings.filter(({ level }) => level === 2).map(section);
  const entry = ([file, name]) =>
    file === current
      ? `<li><a href="${addressOf(file)}" aria-current="page">${name}</a><ul>${sections.join("")}</ul>`
      : `<li><a href="${addressOf(file)}">${name}</a>`;
  return pages.map(entry).join("\n");
}

const neighbour = (page, rel) => (page ? `<a rel="${rel}" href="${addressOf(page[0])}">${page[1]}</a>` : "");

const [pages, template] = await Promise.all([contents(), readFile("www/manual/page.html", "utf8")]);
await rm(OUT, { recursive: true, force: true });
await mkdir(OUT, { recursive: true });
for (const [index, [file, title]] of pages.entries()) {
  const body = markdown.parse(await sourceOf(file));
  const parts = {
    title,
    body,
    navigation: navigation(pages, file, getHeadingList()),
    neighbours: neighbour(pages[index - 1], "prev") + neighbour(pages[index + 1], "next"),
  };
  await writeFile(
    `${OUT}/${addressOf(file)}`,
    template.replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]),
  );
}
if (existsSync("docs/images")) await cp("docs/images", `${OUT}/images`, { recursive: true });
await build({ entryPoints: ["www/manual/style.css", "www/manual/switch.ts"], bundle: true, minify: true, outdir: OUT });
