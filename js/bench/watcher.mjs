// The thread that samples the process's memory for timeWithPeak.
import { parentPort, workerData as peak } from "node:worker_threads";

parentPort.once("message", () =>
  setInterval(() => {
    peak[0] = Math.max(peak[0], process.memoryUsage.rss());
  }, 2),
);
parentPort.postMessage("ready");
