import { serve } from "./server.mjs";

const { url } = await serve("site/dist", { port: Number(process.env.PORT ?? 8000) });
console.log(`The site is at ${url}`);
