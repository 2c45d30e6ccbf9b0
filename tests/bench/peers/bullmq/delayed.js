// BullMQ's side of `solocron-bench delayed`: the same runs, workers and fields, on a Redis of its own.
// Usage: node delayed.js WAITING RUNS
const { fork, spawn } = require('node:child_process');
const { once } = require('node:events');
const net = require('node:net');
const { setTimeout: sleep } = require('node:timers/promises');
const { Queue, Worker } = require('bullmq');
const Redis = require('ioredis');

const WORKERS = 3, CONCURRENCY = 256, BATCH = 1000, SHORT_DELAY = 100, LONG_DELAY = 86_400_000;
const QUEUE = 'remind';

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

async function withRedis(measure) {
  const connection = { host: '127.0.0.1', port: await freePort() };
  const server = spawn('redis-server', ['--bind', connection.host, '--port', connection.port, '--save', ''],
    { stdio: 'ignore' });
  const redis = new Redis(connection).on('error', () => {});
  try {
    await redis.ping();
    const queue = new Queue(QUEUE, { connection });
    await queue.waitUntilReady();
    return await measure({ redis, queue, connection }).finally(() => queue.close());
  } finally {
    redis.disconnect();
    server.kill();
    await once(server, 'exit');
  }
}

// The job's id is its key. Where jobs run, 100 records are kept, as by Solocron's default.
async function queueJobs(queue, count, options, batchSize) {
  const job = (index) => {
    const order = String(1_000_000 + index);
    return { name: QUEUE, data: { order }, opts: { ...options, jobId: `order-${order}` } };
  };
  for (let first = 0; first < count; first += batchSize) {
    const jobs = Array.from({ length: Math.min(batchSize, count - first) }, (_, index) => job(first + index));
    await (batchSize === 1 ? queue.add(jobs[0].name, jobs[0].data, jobs[0].opts) : queue.addBulk(jobs));
  }
}

// Its stream of events has a fixed size, and so is left out.
async function bytesPerWaitingJob({ redis, queue }, count) {
  const used = async () => Number(/used_memory:(\d+)/.exec(await redis.info('memory'))[1]);
  const before = await used();
  await queueJobs(queue, count, { delay: LONG_DELAY }, BATCH);
  await redis.del(queue.toKey('events'));
  return Math.round((await used() - before) / count);
}

async function queueAndRun({ queue, connection }, count, batchSize) {
  const workers = Array.from({ length: WORKERS }, () => fork(__filename, ['work', connection.port]));
  const askAll = () => Promise.all(workers.map(async (worker) => (await once(worker, 'message'))[0]));
  try {
    await askAll();
    const began = performance.now();
    const perSecond = () => Math.round(1000 * count / (performance.now() - began));
    await queueJobs(queue, count, { delay: SHORT_DELAY, removeOnComplete: 100 }, batchSize);
    const queued = perSecond();
    while (await queue.getJobCountByTypes('delayed', 'waiting', 'active') > 0) await sleep(10);
    const whole = perSecond();
    workers.forEach((worker) => worker.send('count'));
    const starts = (await askAll()).reduce((sum, each) => sum + each);
    return { runs: count, starts, queued_per_s: queued, queued_and_run_per_s: whole };
  } finally {
    await Promise.all(workers.map((worker) => worker.kill() && once(worker, 'exit')));
  }
}

async function work(port) {
  let starts = 0;
  const connection = { host: '127.0.0.1', port };
  await new Worker(QUEUE, async () => { starts++; }, { connection, concurrency: CONCURRENCY }).waitUntilReady();
  process.on('message', () => process.send(starts)).on('disconnect', () => process.exit());
  process.send('ready');
}

async function measure(waiting, runs) {
  const line = { peer: 'bullmq', mode: 'delayed', nodes: WORKERS, concurrency: CONCURRENCY, waiting };
  if (waiting > 0) line.bytes_per_waiting_run = await withRedis((bench) => bytesPerWaitingJob(bench, waiting));
  line.in_batches = await withRedis((bench) => queueAndRun(bench, runs, BATCH));
  line.one_by_one = await withRedis((bench) => queueAndRun(bench, Math.max(1, Math.floor(runs / 5)), 1));
  console.log(JSON.stringify(line));
}

const [first, second] = process.argv.slice(2);
first === 'work' ? work(Number(second)) : measure(Number(first), Number(second));
