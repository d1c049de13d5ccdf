// Follows the workers from every page, so that the throughput chart has a past.

import { json, poll } from "./api.js";
import { h, update } from "./dom.js";
import { plural } from "./format.js";

export const chartSeconds = 120;

// It fires "change" once a second, with overview and samples of {at, rate} renewed.
export const system = Object.assign(new EventTarget(), { overview: null, samples: [] });

const showPulse = (tone, text) => update(document.getElementById("pulse"), h("span.badge", { "data-tone": tone }, text));

export function watchSystem(signal) {
  const alert = (error) => error && showPulse("failed", error.status ? "no Redis" : "offline");
  return poll({ signal, alert }, async () => {
    const overview = await json("workers", { signal });
    const at = Date.now() / 1000;
    const rate = overview.workers.reduce((sum, worker) => sum + worker.jobs_per_second, 0);
    system.overview = overview;
    system.samples = [...system.samples.filter((sample) => sample.at > at - chartSeconds), { at, rate }];
    showPulse(overview.stalled ? "stalled" : "solved", plural(overview.workers.length, "worker"));
    system.dispatchEvent(new Event("change"));
    return 1;
  });
}
