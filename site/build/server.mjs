import { once } from "node:events";
import { createServer } from "node:http";
import sirv from "sirv";

/** Serves a folder on this machine alone. `intercept` may set headers, or answer a request itself. */
export async function serve(folder, { port = 0, intercept } = {}) {
  const files = sirv(folder, { dev: true });
  const server = createServer((request, response) => {
    intercept?.(request, response);
    if (!response.writableEnded) files(request, response);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
