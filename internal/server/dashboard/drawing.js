// The server's pictures of a job. They are fetched and inlined, because an image cannot carry the token.

import { jobPath, text } from "./api.js";
import { shortError } from "./format.js";

// With these statuses the same request would fail again: the job has no board, or one that the server cannot read.
const lastingStatuses = [400, 404, 500];

// fetchDrawing takes the route "drawing" or "thumbnail". It resolves to {svg}, or to {reason} if there is none.
export async function fetchDrawing(job, route, options) {
  if (job.status === "invalid") return { reason: shortError(job) };
  try {
    const source = await text(`${jobPath(job.id)}/${route}`, options);
    return { svg: new DOMParser().parseFromString(source, "image/svg+xml").documentElement };
  } catch (error) {
    if (lastingStatuses.includes(error.status)) return { reason: error.message };
    throw error;
  }
}
