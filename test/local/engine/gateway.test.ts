import { Server } from 'node:net';
import { expect, it, onTestFinished, vi } from 'vitest';
import { runEngine } from '../../support/engine.ts';

it('opens no port through which another user of the machine could reach the tables', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen');
  onTestFinished(() => listen.mockRestore());
  const { api } = await runEngine({});
  expect((await api.list()).incidents).toEqual([]);
  expect(listen).not.toHaveBeenCalled();
});
