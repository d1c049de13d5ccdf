// Plays and steps through the server's drawing, by setting the clock of its animation.

import { h, update } from "./dom.js";
import { count } from "./format.js";
import { icon } from "./parts.js";

const mostLetters = 120; // A longer path has only the slider.

const icons = {
  start: "M6 5h2v14H6zM19 5v14l-10-7z",
  back: "M15.5 5.5L14 4l-8 8 8 8 1.5-1.5L9 12z",
  play: "M8 4.5v15L20 12z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  forward: "M8.5 5.5L10 4l8 8-8 8-1.5-1.5L15 12z",
  end: "M16 5h2v14h-2zM5 5v14l10-7z",
};

const arrowKeys = { ArrowLeft: -1, ArrowRight: 1 };

// control makes a round button. Its ID names its icon.
function control({ id, title, onclick, classes = "" }) {
  const attributes = { id, type: "button", title, "aria-label": title, onclick };
  return h(`button.button.round${classes}`, attributes, icon(icons[id]));
}

function letterClass(number, currentMove) {
  if (number === currentMove) return "current";
  return number < currentMove ? "played" : "";
}

// A path is a letter for each move, or else words that end in a digit.
const movesOf = (path) => (/\d$/.test(path) ? path.split(" ") : path);

export function player(drawing, path, signal) {
  const stage = h("div.stage", {}, drawing);
  if (!path) return h("section.card", {}, stage);

  const moves = movesOf(path);
  const stepSeconds = Number(drawing.dataset.stepSeconds);
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
  let position = 0; // It counts moves, and is between two while one is played.
  let target = 0;
  let playing = false;
  let frame;

  const play = control({ id: "play", title: "Play", onclick: togglePlaying, classes: ".primary" });
  const controls = [
    control({ id: "start", title: "To the start", onclick: () => stopAt(0) }),
    control({ id: "back", title: "One move back (←)", onclick: () => step(-1) }),
    play,
    control({ id: "forward", title: "One move on (→)", onclick: () => step(1) }),
    control({ id: "end", title: "To the end", onclick: () => stopAt(moves.length) }),
  ];
  const slider = h("input", {
    type: "range",
    min: 0,
    max: moves.length,
    "aria-label": "Move",
    oninput: () => stopAt(slider.valueAsNumber),
  });
  const counter = h("span.number", { id: "move" });
  const letters = moves.length > mostLetters ? [] : [...moves].map(letterButton);

  function letterButton(letter, i) {
    return h("button", { type: "button", tabindex: -1, title: `Move ${i + 1}`, onclick: () => stopAt(i + 1) }, letter);
  }

  function show() {
    const move = playing ? Math.ceil(position) : target;
    drawing.pauseAnimations();
    drawing.setCurrentTime(position * stepSeconds);
    slider.value = move;
    update(counter, `${count(move)} / ${count(moves.length)}`);
    update(play, icon(playing ? icons.pause : icons.play));
    play.title = playing ? "Pause" : "Play";
    play.ariaLabel = play.title;
    for (const [i, letter] of letters.entries()) letter.className = letterClass(i + 1, move);
  }

  // animateTo goes to a move at so many times the drawing's own speed.
  function animateTo(move, speed) {
    cancelAnimationFrame(frame);
    const from = position;
    const began = performance.now();
    target = Math.max(0, Math.min(move, moves.length));

    function advance() {
      const seconds = (performance.now() - began + 1) / 1000; // It is never 0, since the speed may be infinite.
      const covered = (speed * seconds) / stepSeconds;
      position = target > from ? Math.min(target, from + covered) : Math.max(target, from - covered);
      const arrived = position === target;
      if (arrived) playing = false;
      show();
      if (!arrived && !signal.aborted) frame = requestAnimationFrame(advance);
    }

    advance();
  }

  function stopAt(move, speed = Infinity) {
    playing = false;
    animateTo(move, speed);
  }

  function step(by) {
    const from = playing ? Math.round(position) : target;
    stopAt(from + by, reducedMotion ? Infinity : 2);
  }

  function togglePlaying() {
    if (playing) {
      stopAt(Math.ceil(position), 1);
      return;
    }
    if (position === moves.length) position = 0;
    playing = true;
    animateTo(moves.length, 1);
  }

  function onKeyDown(event) {
    const by = arrowKeys[event.key];
    // The slider has its own use for the arrows, and with Alt or Meta so has the browser.
    const isTaken = event.target === slider || event.altKey || event.metaKey;
    if (by && stage.isConnected && !isTaken) step(by);
  }

  addEventListener("keydown", onKeyDown, { signal });
  // The drawing has a clock only once it is in the page.
  frame = requestAnimationFrame(reducedMotion ? show : togglePlaying);

  return h("section.card", {},
    stage,
    h("div.player", {},
      h("div.actions", {}, controls),
      slider,
      counter,
      letters.length > 0 && h("div.letters", {}, letters)));
}
