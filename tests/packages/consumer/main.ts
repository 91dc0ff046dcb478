import { type Verdict, cfg, check } from "phiscope";
import { setPageAddress } from "phiscope/element";

setPageAddress(new URL("/full/", location.href).href);

const code = document.querySelector("pre")!.textContent;
const verdict: Verdict = (await check("CHECK: br label", code, ["--strict-whitespace"])).verdict;
const { blocks } = (await cfg(code)).graphs[0];
document.querySelector("output")!.textContent = `${verdict} ${blocks.map((block) => block.name).join()}`;

// @ts-expect-error The entry has no dominator.
blocks[0].idom satisfies number;
// @ts-expect-error There is no such verdict.
"passed" satisfies Verdict;
