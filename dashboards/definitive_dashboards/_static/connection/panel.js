// The page's connection to its session, by way of Panel. No other module knows what carries it.
//
// A connection has the session's `setup` and `firstFrame` frame, a `send` and an `embed`. It calls its
// `listener`: `receive(update)`; `embedded()`, when there are other things to embed; `lost()`;
// `opened()`, after which `setup` and `firstFrame` may be a new session's; and `failed(why)`, for good.

const RETRY_TIME = 1000;
const TOKEN = /"token":\s*"([^"]+)"/;

/** A token for this session if the server still knows it, or else for a new one. */
async function freshToken(old) {
  const payload = old.split(".")[0].replaceAll("-", "+").replaceAll("_", "/");
  const headers = { "Bokeh-Session-Id": JSON.parse(atob(payload)).session_id };
  const options = { cache: "no-store", signal: AbortSignal.timeout(10 * RETRY_TIME) };
  let answer = await fetch(location.href, { ...options, headers });
  if (!answer.ok) answer = await fetch(location.href, options);
  return (await answer.text()).match(TOKEN)?.[1] ?? old;
}

export class PanelConnection {
  listener = null;
  isLost = false;
  #timer = null;

  /** Panel draws a component afresh each time that it connects. */
  attach(component, view) {
    this.component = component;
    this.isDead = !component.is_live;
    this.setup = JSON.parse(component.setup);
    this.firstFrame = JSON.parse(component.firstFrame);
    const isCurrent = () => this.component === component;
    component.on(
      "message",
      () => isCurrent() && this.listener.receive(JSON.parse(component.message)),
    );
    component.on("embeds", () => isCurrent() && this.listener.embedded());
    view.model.document.on_event("connection_lost", (_, event) => isCurrent() && this.#lose(event));
    this.isLost = false;
    this.listener?.opened();
  }

  send(request) {
    if (!this.isLost && !this.isDead) this.component.send_msg(request);
  }

  /** The Bokeh model that shows an observable. It may arrive before the update of it, or after. */
  embed(name) {
    return this.component.embeds.find((profile) => profile.name === name)?.tags[0];
  }

  /** Bokeh gives up after five tries, and a server that has restarted refuses its token. */
  #lose(event) {
    this.isLost = true;
    this.listener.lost();
    const socket = event.connection.deref();
    // Bokeh would join any half of a message that it holds to the first of the next connection.
    socket._receiver = new socket._receiver.constructor();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      try {
        if (this.isLost) socket.token = await freshToken(socket.token);
        if (this.isLost) event.reconnect();
      } catch {
        if (this.isLost) this.#lose(event);
      }
    }, RETRY_TIME);
  }
}
