// Shows frames that Python drew, and fetches them before the hand gets there.

const CACHE = 24e6; // characters of SVG kept for one figure
const AHEAD = 400; // frames fetched round the present setting, at most
const REST = 150; // ms without a move before the other controls' frames are fetched
const LOST = 20000; // ms after which an unanswered request is given up

const STYLE = `
:host { display: block; }
.picture { position: relative; background: white; border-radius: 4px; user-select: none;
  max-width: min(var(--rl-width, var(--width)), var(--rl-height, 70vh) * var(--aspect));
  aspect-ratio: var(--aspect); contain: layout style; font: 15px system-ui, sans-serif; }
svg { position: absolute; width: 100%; height: 100%; border-radius: inherit; contain: strict;
  stroke-linejoin: round; stroke-linecap: butt; }
.message { position: absolute; inset: 0; margin: 0; padding: 2em; display: grid; overflow: auto;
  place-content: center; white-space: pre-wrap; color: #222; background: #fffb; }
.message.error { color: #9b1c1c; background: #fff6f6; user-select: text; }
.message:empty, [hidden] { display: none; }
.point { position: absolute; width: 26px; height: 26px; padding: 0; translate: -50% 50%;
  border: 2px dotted #555; border-radius: 50%; background: none; cursor: grab; touch-action: none; }
.point:hover, .point:focus-visible { border: 2px solid #111; outline: none; }
.reset { position: absolute; right: 4px; bottom: 4px; font: inherit; font-size: 13px;
  color: #222; background: white; border: 1px solid #aaa; border-radius: 4px; cursor: pointer; }`;

const make = (tag, parent, properties = {}) =>
  parent.appendChild(Object.assign(document.createElement(tag), properties));
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const weight = (frame) => (frame.layers ?? []).reduce((sum, layer) => sum + (layer.length ?? 0), 200);

function nearest(stops, setting) {
  const above = stops.findIndex((stop) => stop >= setting);
  if (above < 0) return stops.length - 1;
  return above > 0 && setting - stops[above - 1] < stops[above] - setting ? above - 1 : above;
}

// A slider reports 0.30000000000000004 for its stop 0.3. A value between stops stays.
function snap(stops, setting) {
  if (typeof setting !== "number" || stops.length < 2) return setting;
  const k = nearest(stops, setting);
  const gap = Math.abs(stops[k] - stops[k ? k - 1 : 1]);
  return Math.abs(setting - stops[k]) < gap / 1e4 ? stops[k] : setting;
}

// The picture: layers in one SVG, in a shadow root so that its ids stay its own.
function picture(host, plan) {
  const root = host.attachShadow({ mode: "open" });
  const [width, height] = plan.size;
  make("style", root, { textContent: STYLE });
  const box = make("div", root, { className: "picture" });
  box.style.cssText = `--aspect: ${width / height}; --width: ${width / 0.72}px`;
  box.innerHTML = `<svg role="img" viewBox="0 0 ${width} ${height}"></svg>`;
  const svg = box.firstChild;
  const message = make("p", box, { className: "message", role: "status" });
  const say = (text, isError) => {
    if (message.textContent !== text) message.textContent = text;
    message.classList.toggle("error", isError);
  };
  const show = (frame, stills) => {
    say(frame.error ?? "", "error" in frame);
    if (frame.error) return;
    while (svg.children.length > frame.layers.length) svg.lastChild.remove();
    frame.layers.forEach((layer, k) => {
      const slot = svg.children[k] ?? svg.appendChild(document.createElementNS(svg.namespaceURI, "g"));
      if (slot.layer !== layer) slot.innerHTML = typeof layer === "number" ? stills[layer] : layer;
      slot.layer = layer;
    });
    svg.ariaLabel = `${plan.description} ${frame.words}`.trim();
  };
  return { box, show, say };
}

// Rings to drag or to move with the arrow keys. Places are fractions of the figure.
function handles(box, control, moved) {
  const [left, bottom, right, top] = control.bounds;
  let places = control.start;
  const reset = make("button", box, { className: "reset", textContent: "Reset" });
  const lay = () => {
    rings.forEach((ring, k) => (ring.style.cssText = `left: ${places[k][0] * 100}%; bottom: ${places[k][1] * 100}%`));
    reset.hidden = String(places) === String(control.start);
  };
  const put = (next) => { places = next; lay(); moved(places); };
  const rings = places.map((_, k) => {
    const name = places.length > 1 ? `${control.label} ${k + 1}` : control.label;
    const ring = make("button", box, { className: "point", ariaLabel: `${name}: drag, or use the arrow keys` });
    const move = (x, y) => put(places.with(k, [clamp(x, left, right), clamp(y, bottom, top)]));
    ring.onpointerdown = (event) => { box.held = true; ring.setPointerCapture(event.pointerId); };
    ring.onlostpointercapture = () => { box.held = false; put([...places]); };
    ring.onmousedown = (event) => event.stopPropagation(); // or the notebook takes the focus
    ring.onpointermove = (event) => {
      if (!ring.hasPointerCapture(event.pointerId)) return;
      const page = box.getBoundingClientRect();
      move((event.clientX - page.left) / page.width, (page.bottom - event.clientY) / page.height);
    };
    ring.onkeydown = (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] }[event.key];
      if (!step) return;
      event.preventDefault();
      event.stopPropagation();
      move(places[k][0] + (step[0] * (right - left)) / 50, places[k][1] + (step[1] * (top - bottom)) / 50);
    };
    return ring;
  });
  reset.onclick = () => put(control.start);
  lay();
}

// One figure. `ask(wanted, stills)` promises frames for the first few of the wanted settings.
// Returns `set(k, setting)`, to be called when control k moves, and `close()`.
export function mount(host, plan, ask) {
  const { box, show, say } = picture(host, plan);
  const stills = [...plan.stills];
  const cache = new Map(); // least recently used first
  let settings = plan.controls.map((control) => snap(control.stops, control.start));
  let size = 0, heaviest = 0, active = 0, serial = 0, asked = null;
  let visible = false, slow = false, closed = false, resting = null, waiting = null;

  function keep(at, frame) {
    const key = JSON.stringify(at);
    if (!cache.delete(key)) size += weight(frame);
    cache.set(key, frame);
    heaviest = Math.max(heaviest, weight(frame));
    for (const [oldest, old] of cache) {
      if (size <= CACHE || oldest === key) break;
      cache.delete(oldest);
      size -= weight(old);
    }
  }

  // Settings that one control can reach from here: nearest first, the last one moved favoured.
  function ahead() {
    const reachable = plan.controls.flatMap(({ stops }, k) => {
      if (resting && k !== active) return [];
      const here = nearest(stops, settings[k]);
      const first = Math.max(0, here - AHEAD);
      const cost = (index) => Math.abs(index - here) * (k === active ? 1 : 3);
      return stops.slice(first, here + AHEAD).map((stop, j) => [cost(first + j), settings.with(k, stop)]);
    });
    const room = Math.min(AHEAD, CACHE / 2 / heaviest);
    return reachable.sort((a, b) => a[0] - b[0]).slice(0, room).map(([, at]) => at);
  }

  async function fetchMore() {
    if (closed || (asked !== null && performance.now() - asked < LOST)) return;
    const missing = (at) => !cache.has(JSON.stringify(at));
    const needed = missing(settings);
    const spare = visible && !slow && !box.held; // a held point needs the kernel at a moment's notice
    const wanted = needed ? [settings] : spare ? ahead().filter(missing).slice(0, 16) : [];
    if (!wanted.length) return;
    const [mine, known] = [++serial, stills.length];
    asked = performance.now();
    const reply = await ask(wanted, known);
    if (mine !== serial) return;
    [asked, slow] = [null, reply.slow];
    stills.splice(known, Infinity, ...reply.stills);
    reply.frames.forEach((frame, k) => keep(wanted[k], frame));
    if (needed && missing(settings)) display(reply.frames[0]); // late, but nearer than the last
    if (waiting || missing(settings)) refresh();
    else fetchMore();
  }

  function display(frame) {
    clearTimeout(waiting);
    waiting = null;
    show(frame, stills);
  }

  function refresh() {
    const frame = cache.get(JSON.stringify(settings));
    if (frame) {
      keep(settings, frame);
      display(frame);
    } else {
      waiting ??= setTimeout(say, 1000, "Waiting for Python. If its kernel has restarted, run the cells again.", false);
    }
    fetchMore();
  }

  function set(k, setting) {
    setting = snap(plan.controls[k].stops, setting);
    if (setting === settings[k]) return;
    [settings, active] = [settings.with(k, setting), k];
    clearTimeout(resting);
    resting = setTimeout(() => { resting = null; fetchMore(); }, REST);
    refresh();
  }

  plan.controls.forEach((control, k) => control.bounds && handles(box, control, (places) => set(k, places)));
  const watcher = new IntersectionObserver((changes) => { visible = changes.at(-1).isIntersecting; fetchMore(); });
  watcher.observe(host);
  keep(settings, plan.frame);
  refresh();
  return { set, close: () => { closed = true; watcher.disconnect(); } };
}

// In a notebook, frames come from the kernel and the controls are ipywidgets.
async function render({ model, el }) {
  const replies = new Map();
  const receive = (reply) => { replies.get(reply.id)?.(reply); replies.delete(reply.id); };
  const ask = (wanted, stills) => new Promise((resolve) => {
    const id = Math.random();
    replies.set(id, resolve);
    model.send({ id, wanted, stills });
  });
  const controls = model.get("plan").controls;
  const sources = await Promise.all(controls.map((c) => c.model && model.widget_manager.get_model(c.model)));
  let figure;
  const follow = () => sources.forEach((source, k) => source && figure.set(k, source.get(controls[k].trait)));
  const start = () => {
    figure?.close();
    el.replaceChildren();
    figure = mount(make("div", el, { className: "rl-picture" }), model.get("plan"), ask);
    follow();
  };
  // JupyterLab would take ↓ on a menu as "next cell", and "r" as "make this cell raw".
  const keepKey = (event) => {
    const forNotebook = event.ctrlKey || event.metaKey || ["Enter", "Escape"].includes(event.key);
    if (!forNotebook && event.target.closest(".rl-live")) event.stopPropagation();
  };
  // A click on a slider's track should hand it the arrow keys, as a click on its handle does.
  const takeKeys = ({ target }) => target.closest(".rl-live .noUi-target")?.querySelector(".noUi-handle").focus();
  const listening = new AbortController();
  document.body.addEventListener("keydown", keepKey, { signal: listening.signal });
  document.body.addEventListener("click", takeKeys, { signal: listening.signal });
  model.on("msg:custom", receive);
  model.on("change:plan", start);
  sources.forEach((source, k) => source?.on(`change:${controls[k].trait}`, follow));
  start();
  return () => {
    figure.close();
    listening.abort();
    sources.forEach((source) => source?.off(null, follow));
  };
}

export default { render };

// A figure outside a notebook, with the page's own controls, each of which gives an index.
// Its frames come from a kernel (the slides) or from files (the site), once it is in view.
export function embed(figure, { kernel }) {
  const { source } = figure.dataset;
  const [screen, status] = [".screen", ".status"].map((name) => figure.querySelector(name));
  const moved = new Map(), files = new Map();
  let plan, mounted, latest = 0;

  const get = async (address, options) => {
    const response = await fetch(address, options);
    if (!response.ok) throw new Error(response.statusText);
    return response;
  };
  const post = async (...request) => (await get(source, { method: "POST", body: JSON.stringify(request) })).json();
  const once = (key, work) => {
    if (!files.has(key)) files.set(key, work().catch((error) => { files.delete(key); throw error; }));
    return files.get(key);
  };
  const download = (name) => once(`${name}.bin`, async () => (await get(`${source}${name}.bin`)).blob());
  const unpack = (name) => once(name, async () =>
    new Response((await download(name)).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  const stored = async (at) => {
    const number = at.reduce((sum, index, k) => sum + index * plan.strides[k], 0);
    return (await unpack(Math.floor(number / plan.chunk)))[number % plan.chunk];
  };
  const fail = () => {
    status.textContent = kernel ? gone.error : "This picture did not load. Move a control to try again.";
    return { frames: [], stills: [], slow: true };
  };
  const gone = { error: "Python is not answering. Reload the page." };
  const ask = async (wanted, stills) => kernel
    ? post(wanted, stills).catch(() => ({ frames: [gone], stills: [], slow: true }))
    : { frames: [await stored(wanted[0])], stills: [], slow: true };

  async function follow() {
    const mine = ++latest;
    if (moved.size) status.textContent = "Loading…";
    plan ??= await (kernel ? once("plan", post) : unpack("plan"));
    if (!kernel) await stored(plan.controls.map((control, k) => moved.get(k) ?? control.start));
    if (mine !== latest) return;
    const first = !mounted;
    mounted ??= mount(make("div", screen, { className: "rl-picture" }), plan, (...request) => ask(...request).catch(fail));
    screen.querySelector("img").hidden = true;
    moved.forEach((index, k) => mounted.set(k, index));
    status.textContent = "";
    for (let k = 0; first && k < plan.files; k++) await download(k).catch(() => {});
  }

  figure.oninput = ({ target }) => {
    const { dataset } = target.closest("[data-control]");
    const index = Number(target.type === "checkbox" ? target.checked : target.value);
    if (dataset.readouts) target.ariaValueText = target.nextElementSibling.value = JSON.parse(dataset.readouts)[index];
    moved.set(Number(dataset.control), index);
    follow().catch(fail);
  };
  figure.onsubmit = () => false;
  figure.querySelector("fieldset")?.removeAttribute("disabled");
  status.textContent = "";
  new IntersectionObserver((changes) => changes.at(-1).isIntersecting && !mounted && follow().catch(fail)).observe(screen);
}
