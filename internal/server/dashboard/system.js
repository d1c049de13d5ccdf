// Follows the workers from every page, so that the throughput chart has a past.

import { json, poll } from "./api.js";
import { h, update } from "./dom.js";
import { plural, sum } from "./format.js";

export const chartSeconds = 120;

// It fires "change" once a second, with overview and samples of {at, rate} renewed.
export const system = Object.assign(new EventTarget(), { overview: null, samples: [] });

// showHealth sets the badge in the top bar.
function showHealth(tone, text) {
  update(document.getElementById("pulse"), h("span.badge", { "data-tone": tone }, text));
}

function alert(error) {
  if (error) showHealth("failed", error.status ? "no Redis" : "offline");
}

export function watchSystem(signal) {
  return poll({ signal, alert }, async () => {
    const overview = await json("workers", { signal });
    const at = Date.now() / 1000;
    const rate = sum(overview.workers, "jobs_per_second");
    system.overview = overview;
    system.samples = system.samples.filter((sample) => sample.at > at - chartSeconds);
    system.samples.push({ at, rate });
    showHealth(overview.stalled ? "stalled" : "solved", plural(overview.workers.length, "worker"));
    system.dispatchEvent(new Event("change"));
    return 1;
  });
}
