// The page's connection to its session on the server, by way of Panel.
//
// A static site has a connection of the same form. It holds the session's `setup` and `firstFrame`,
// and has the methods `send` and `embed`. It calls these methods of its `listener`:
//   receive(update)  when the session has sent one
//   embedded()       when there are other Panel objects to embed
//   lost()           when the session cannot be reached
//   opened()         when it can again. `setup` and `firstFrame` may then be those of a new session
//   failed(why)      when it never will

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
    this.firstFrame = JSON.parse(component.first_frame);
    const isCurrent = () => this.component === component;
    component.on("msg:custom", (text) => isCurrent() && this.listener.receive(JSON.parse(text)));
    component.on("embeds", () => isCurrent() && this.listener.embedded());
    view.model.document.on_event("connection_lost", (_, event) => isCurrent() && this.#lose(event));
    this.isLost = false;
    this.listener?.opened();
  }

  send(request) {
    if (!this.isLost && !this.isDead) this.component.send_msg(request);
  }

  /**
   * The Bokeh model that shows an observable. It may arrive before the update that names it, or
   * after.
   */
  embed(name) {
    return this.component.embeds.find((holder) => holder.name === name)?.tags[0];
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
