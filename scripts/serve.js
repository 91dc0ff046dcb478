// Serves dist/ on this machine alone. Unlike esbuild's own command, it ends with this process,
// however that is stopped, and whether or not there is a terminal.

import { context } from "esbuild";

const host = "127.0.0.1";
try {
  const { port } = await (await context({})).serve({ servedir: "dist", host, port: Number(process.argv[2]) });
  console.log(`Phiscope is at http://${host}:${port}/ until you press Ctrl-C.`);
} catch (error) {
  console.error(`${error.message}\nFor another port, run \`make serve PORT=NUMBER\`.`);
  process.exit(1);
}
