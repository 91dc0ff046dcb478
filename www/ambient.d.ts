// What the bundler supplies.

declare module "*.css" {
  const text: string;
  export default text;
}

/** The bundled text of `worker.ts`. */
declare const WORKER_SOURCE: string;
