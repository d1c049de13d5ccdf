// Jobs as small pictures of their boards.

import { jobLink } from "./address.js";
import { secondsAfterError, sleep } from "./api.js";
import { h } from "./dom.js";
import { fetchDrawing } from "./drawing.js";
import { count, jobNumber, plural, sentence } from "./format.js";
import { badge, jobName } from "./parts.js";

function tile(job, { svg, reason }) {
  const picture = svg?.cloneNode(true) ?? (reason && h("p", {}, sentence(reason)));
  const moves = job.moves !== undefined && h("b", {}, plural(job.moves, "move"));
  return h("li", {},
    h("a", { href: jobLink(job.id) },
      h("div.picture", {}, picture),
      h("div.caption", {}, h("span.key", {}, count(jobNumber(job))), jobName(job)),
      h("div.caption", {}, moves, job.status !== "solved" && badge(job.status))));
}

// thumbnails returns a function that renders jobs with the pictures that have come. It fetches
// the others, and calls onArrival for each. It keeps only the pictures of the latest jobs.
export function thumbnails(signal, onArrival) {
  let pictures = new Map(); // By job ID, each is {status, fetching}, and later has svg or reason too.

  // fill tries again after an error that may pass, and shows that error meanwhile.
  async function fill(picture, job) {
    const options = { signal: AbortSignal.any([signal, picture.fetching.signal]), priority: "low" };
    while (!options.signal.aborted) {
      const drawing = await fetchDrawing(job, "thumbnail", options).catch((error) => ({ error }));
      if (options.signal.aborted) return;
      picture.svg = drawing.svg;
      picture.reason = drawing.reason ?? drawing.error?.message;
      onArrival();
      if (!drawing.error) return;
      await sleep(secondsAfterError);
    }
  }

  function fetchPicture(job) {
    const picture = { status: job.status, fetching: new AbortController() };
    fill(picture, job);
    return picture;
  }

  // A job that makes its own board has none until it is finished.
  function pictureOf(job) {
    const known = pictures.get(job.id);
    const mayHaveBoardNow = known?.reason && known.status !== job.status;
    return !known || mayHaveBoardNow ? fetchPicture(job) : known;
  }

  return (jobs) => {
    const wanted = new Map(jobs.map((job) => [job.id, pictureOf(job)]));
    for (const [id, picture] of pictures) {
      if (wanted.get(id) !== picture) picture.fetching.abort();
    }
    pictures = wanted;
    return h("ul.thumbnails", {}, jobs.map((job) => tile(job, pictures.get(job.id))));
  };
}
