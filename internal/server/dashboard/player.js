// Plays and steps through the server's drawing, by setting the clock of its animation.

import { h, update } from "./dom.js";
import { count } from "./format.js";
import { icon } from "./parts.js";

const mostLetters = 120; // a longer path has only the slider

const icons = {
  start: "M6 5h2v14H6zM19 5v14l-10-7z",
  back: "M15.5 5.5L14 4l-8 8 8 8 1.5-1.5L9 12z",
  play: "M8 4.5v15L20 12z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  forward: "M8.5 5.5L10 4l8 8-8 8-1.5-1.5L15 12z",
  end: "M16 5h2v14h-2zM5 5v14l10-7z",
};

export function player(drawing, path, signal) {
  const stage = h("div.stage", {}, drawing);
  if (!path) return h("section.card", {}, stage);

  const stepSeconds = Number(drawing.dataset.stepSeconds);
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let position = 0; // in moves, and between two while one is played
  let target = 0;
  let playing = false;
  let frame;

  const control = (id, title, onclick, selector = "") => h(`button.button.round${selector}`, { id, type: "button", title, "aria-label": title, onclick }, icon(icons[id]));
  const play = control("play", "Play", toggle, ".primary");
  const slider = h("input", { type: "range", min: 0, max: path.length, "aria-label": "Move", oninput: () => jump(slider.valueAsNumber) });
  const counter = h("span.number", { id: "move" });
  const letters = path.length > mostLetters ? [] : [...path].map((letter, i) =>
    h("button", { type: "button", tabindex: -1, title: `Move ${i + 1}`, onclick: () => jump(i + 1) }, letter));

  function show() {
    const move = playing ? Math.ceil(position) : target;
    drawing.pauseAnimations();
    drawing.setCurrentTime(position * stepSeconds);
    slider.value = move;
    update(counter, `${count(move)} / ${count(path.length)}`);
    update(play, icon(icons[playing ? "pause" : "play"]));
    play.title = play.ariaLabel = playing ? "Pause" : "Play";
    letters.forEach((letter, i) => (letter.className = i + 1 === move ? "current" : i < move ? "played" : ""));
  }

  // glide moves towards a move at so many times the drawing's own speed.
  function glide(to, speed) {
    cancelAnimationFrame(frame);
    const [from, began] = [position, performance.now()];
    target = Math.max(0, Math.min(to, path.length));
    (function advance() {
      const covered = (speed * (performance.now() - began + 1)) / 1000 / stepSeconds;
      position = target > from ? Math.min(target, from + covered) : Math.max(target, from - covered);
      playing &&= position !== target;
      show();
      if (position !== target && !signal.aborted) frame = requestAnimationFrame(advance);
    })();
  }

  function jump(to, speed = Infinity) {
    playing = false;
    glide(to, speed);
  }

  const step = (by) => jump((playing ? Math.round(position) : target) + by, still ? Infinity : 2);

  function toggle() {
    if (playing) return jump(Math.ceil(position), 1);
    if (position === path.length) position = 0;
    playing = true;
    glide(path.length, 1);
  }

  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && stage.isConnected && event.target !== slider && !event.altKey && !event.metaKey) step(by);
  }, { signal });
  frame = requestAnimationFrame(still ? show : toggle); // the drawing has a clock only once it is in the page

  return h("section.card", {}, stage,
    h("div.player", {},
      h("div.actions", {},
        control("start", "To the start", () => jump(0)), control("back", "One move back (←)", () => step(-1)), play,
        control("forward", "One move on (→)", () => step(1)), control("end", "To the end", () => jump(path.length))),
      slider, counter,
      letters.length && h("div.letters", {}, letters)));
}
