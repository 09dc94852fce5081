import type { Command } from 'commander';

export function addDetect(_program: Command): void {}
