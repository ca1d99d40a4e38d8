// Execute on a watch route. Swagger UI waits for the end of a body, so it is given a short one, and the events are
// shown in its place as they come.

import {make} from "../dom.js";

const MOST_CHARACTERS = 100_000;
const watches = new Map(); // by the number that stands in for the body

/** A `requestInterceptor`. */
export function watchEvents(request) {
  return request.url.endsWith("/events") ? {...request, curlOptions: ["-N"], userFetch: open} : request;
}

async function open(url, {headers}) {
  const stopper = new AbortController();
  const response = await fetch(url, {headers, signal: stopper.signal});
  if (!response.ok) return response;
  const number = String(watches.size + 1);
  watches.set(number, show(response.body, stopper));
  return new Response(number, response);
}

function show(body, stopper) {
  const stop = () => stopper.abort();
  const log = make("pre.microlight", {tabIndex: 0});
  const state = make("span", {role: "status"}, "Waiting for more events…");
  const button = make("button.btn", {onclick: stop}, "Stop");
  const write = (text) => {
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 20;
    log.textContent = (log.textContent + text).slice(-MOST_CHARACTERS);
    if (isAtEnd) log.scrollTop = log.scrollHeight;
  };
  const end = (words) => {
    state.textContent = words;
    button.remove();
  };
  body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({write}))
    .then(
      () => end("The stream has ended."),
      () => end(`${stopper.signal.aborted ? "Stopped" : "The stream broke"}. Execute watches again.`),
    );
  return {element: make("div.events", make("h5", "Events"), log, make("p", state, button)), stop};
}

/** Wraps the component that shows a body. A watch stops when it leaves the page. */
export function withEvents(Original, {React: {createElement: element, useEffect, useRef}}) {
  function Events({watch}) {
    const holder = useRef();
    useEffect(() => {
      holder.current.replaceChildren(watch.element);
      return watch.stop;
    }, [watch]);
    return element("div", {ref: holder});
  }

  return (props) => {
    const watch = props.contentType?.startsWith("text/event-stream") && watches.get(props.content);
    return watch ? element(Events, {watch}) : element(Original, props);
  };
}
