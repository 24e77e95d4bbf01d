// Dealing takes time, so all that draws on the felt waits its turn here.

let last = Promise.resolve();
let waiting = 0;

export const backlog = () => waiting;

export function enqueue(draw) {
  waiting++;
  last = last.then(draw).catch(reportError).finally(() => waiting--);
  return last;
}
