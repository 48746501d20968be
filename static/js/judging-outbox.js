// Requests to the server, which are kept on the device until they have reached it.

const TIMEOUT_MS = 15_000;
const RETRY_MS = 2_000;
const TOO_MANY_REQUESTS = 429;
const WITHOUT_REDIRECT = { Prefer: "return=representation" };

const prefix = `unsent ${document.getElementById("desk").dataset.home} `;

/** Tabs share the storage, so each form that is shown has an id of its own. Ids sort by time. */
export const newId = () => `${Date.now()} ${Math.random()}`;

// A browser may refuse storage. The page then still retries for as long as it stays open.
function withStorage(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

/** Keep a request, in place of any with the same id. Gives whether the device took it. */
export const hold = (request) => withStorage((storage) => (storage.setItem(prefix + request.id, JSON.stringify(request)), true), false);

export const release = ({ id }) => withStorage((storage) => storage.removeItem(prefix + id));

export const held = () =>
  withStorage((storage) => Object.keys(storage).filter((key) => key.startsWith(prefix)).sort().map((key) => JSON.parse(storage[key])), []);

/** The server's reply, however long it takes to get one. Sending a form twice is harmless. */
export async function reach({ url, body }, onFailure) {
  for (;;) {
    try {
      const sent = body === undefined ? {} : { method: "POST", body: new URLSearchParams(body), headers: WITHOUT_REDIRECT };
      const response = await fetch(url, { ...sent, signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (response.status < 500 && response.status !== TOO_MANY_REQUESTS) {
        const { href } = new URL(response.headers.get("Content-Location") ?? "", response.url);
        return { url: href, status: response.status, text: await response.text() };
      }
    } catch {
      // No connection, which the caller tells.
    }
    onFailure();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
