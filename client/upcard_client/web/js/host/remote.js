// The host's controls. Only a browser that has been given the host's link loads this. It has a
// socket of its own, so its replies are never mixed up with the player's, and it needs no seat.

import { Link } from "../link.js";
import { controlsOf } from "./panel.js";

/** @import * as wire from "../protocol.js" */
/** @import { App } from "../player.js" */

export class Remote {
  /** @type {wire.Party | null} */
  party = null;
  /** @type {wire.Claim[]} */
  claims = [];
  /** The server's reply to the last control. */
  reply = { text: "", isRefusal: false };
  /** A control that waits for its second tap, as JSON. */
  unconfirmed = "";
  /** Whether the server has taken our pass over this socket. */
  #isTrusted = false;
  /** The code of a link that has yet to be traded for a pass. */
  #code = "";
  #server = "";
  #link = new Link(this);
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    const sheet = { rel: "stylesheet", href: "css/host.css" };
    document.head.append(Object.assign(document.createElement("link"), sheet));
  }

  get pass() {
    return this.#app.saved.get("hostPass");
  }

  /** @param {string} code from the host's link; without one, the saved pass is used */
  connect(code) {
    this.#code = code;
    this.#link.open();
  }

  draw() {
    return controlsOf(this, this.#app);
  }

  /** Clear an old reply when the panel opens, unless it explains why there are no controls. */
  forgetReply() {
    if (this.#isTrusted) this.reply = { text: "", isRefusal: false };
  }

  refresh() {
    if (this.#isTrusted) this.#send({ type: "show_party" });
  }

  /** @param {wire.Admin["control"]} control */
  use(control) {
    this.unconfirmed = "";
    if (this.#isTrusted) this.#send(control);
    else this.reply = { text: "Not sent: the server is out of reach just now.", isRefusal: true };
    // The panel must not cover the evening's ending.
    if (control.type === "close" && this.#isTrusted) this.#app.open(null);
    else this.#app.draw();
  }

  dropped() {
    this.#isTrusted = false;
  }

  /** @param {wire.Message} message */
  receive(message) {
    switch (message.type) {
      case "greeting":
        this.#greeted(message.server_id);
        return;
      case "host_pass":
        this.#code = "";
        this.#app.saved.set("hostPass", { ...message, server: this.#server });
        this.#send({ type: "list_claims" });
        break;
      case "claims":
        this.claims = message.claims ?? [];
        this.#isTrusted = true;
        this.refresh();
        break;
      case "party":
        this.party = message;
        break;
      case "notice":
        this.reply = { text: message.text, isRefusal: false };
        this.refresh();
        break;
      case "refused":
        this.#refused(message.message);
        break;
      default:
        return;
    }
    this.#app.draw();
  }

  /** @param {string} server */
  #greeted(server) {
    this.#server = server;
    if (this.#code) this.#link.send({ type: "redeem_link", code: this.#code });
    else if (this.pass?.server === server) this.#send({ type: "list_claims" });
    else this.#giveUp("");
  }

  /** @param {string} reason */
  #refused(reason) {
    if (this.#isTrusted) this.reply = { text: reason, isRefusal: true };
    // Somebody who opens their used link again still has the pass that it gave.
    else if (this.#code && this.pass) this.connect("");
    else this.#giveUp(this.#code ? reason : "");
  }

  /** @param {string} reason */
  #giveUp(reason) {
    this.#link.close();
    this.#app.saved.set("hostPass", null);
    this.party = null;
    this.claims = [];
    const expired = "The server has restarted. For the host’s controls, open a new link.";
    this.reply = { text: reason || expired, isRefusal: true };
    this.#app.draw();
  }

  /** @param {wire.Admin["control"]} control */
  #send(control) {
    if (this.pass) this.#link.send({ type: "admin", key: this.pass.key, control });
  }
}
