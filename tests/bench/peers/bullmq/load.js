// BullMQ's side of the `load` benchmark, which drivers.py starts.
// Usage: node load.js work PORT CONCURRENCY | node load.js set-jobs PORT COUNT
const { appendFileSync } = require('node:fs');
const { Queue, Worker } = require('bullmq');

const QUEUE = 'load', SECOND = 1000, WRITING_INTERVAL = 200, BATCH = 200;

async function work(connection, concurrency) {
  let notes = '';
  // A scheduled job's id is repeat:SCHEDULER:MILLISECONDS, with the time that it was due.
  const note = async (job) => {
    const began = Math.round(1000 * (performance.timeOrigin + performance.now()));
    const [, scheduler, due] = job.id.split(':');
    notes += `${scheduler} ${due}000 ${began}\n`;
  };
  const write = () => {
    appendFileSync(process.env.BENCH_STARTS, notes);
    notes = '';
  };
  // Keeping no record of a finished job is BullMQ's fastest setting.
  await new Worker(QUEUE, note, { connection, concurrency, removeOnComplete: { count: 0 } }).waitUntilReady();
  write();
  setInterval(write, WRITING_INTERVAL);
  console.log('benchmark is up');
}

// `every` costs less than a cron pattern. It counts from `startDate`, if that is still to come.
function everySecond() {
  return { every: SECOND, startDate: (Math.floor(Date.now() / SECOND) + 2) * SECOND };
}

async function inBatches(first, end, change) {
  for (let next = first; next < end; next += BATCH) {
    await Promise.all(Array.from({ length: Math.min(BATCH, end - next) }, (_, index) => change(String(next + index))));
  }
}

// Leaves the job schedulers 0 to count - 1.
async function setJobs(connection, count) {
  const queue = new Queue(QUEUE, { connection });
  const present = await queue.getJobSchedulersCount();
  await inBatches(present, count, (id) => queue.upsertJobScheduler(id, everySecond()));
  await inBatches(count, present, (id) => queue.removeJobScheduler(id));
  await queue.close();
}

const [mode, port, number] = process.argv.slice(2);
({ work, 'set-jobs': setJobs })[mode]({ host: '127.0.0.1', port: Number(port) }, Number(number));
