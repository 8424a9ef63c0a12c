// SPDX-License-Identifier: Apache-2.0
// A tree of call paths. Trees may be a million deep, so nothing here recurses.
import { add, at } from '../data/columns';
import { NONE, type Column, type Paths } from '../data/schema';

/** In a depth-first walk, a subtree takes `size` places from its `position`. */
interface Walk {
  position: Column;
  size: Column;
}

export class Tree implements Paths {
  readonly parent: Column;
  readonly fn: Column;
  readonly size: number;
  // Indexed by node + 1, so that NONE has children too.
  private readonly firstChild: Int32Array;
  private readonly nextSibling: Int32Array;
  private walk?: Walk;

  constructor(paths: Paths) {
    this.parent = paths.parent;
    this.fn = paths.fn;
    this.size = paths.fn.length;
    this.firstChild = new Int32Array(this.size + 1).fill(NONE);
    this.nextSibling = new Int32Array(this.size);
    for (let node = this.size - 1; node >= 0; node--) {
      const slot = at(this.parent, node) + 1;
      this.nextSibling[node] = at(this.firstChild, slot);
      this.firstChild[slot] = node;
    }
  }

  children(node: number): number[] {
    const children = [];
    let child = at(this.firstChild, node + 1);
    for (; child !== NONE; child = at(this.nextSibling, child)) children.push(child);
    return children;
  }

  /** The nodes from the top down to `node`. */
  path(node: number): number[] {
    const path = [];
    for (; node !== NONE; node = at(this.parent, node)) path.push(node);
    return path.reverse();
  }

  /** Turns each node's own amount into that of its subtree. */
  sumUp(self: Column): Float64Array {
    const total = Float64Array.from(self);
    for (let node = this.size - 1; node >= 0; node--) {
      const parent = at(this.parent, node);
      if (parent !== NONE) add(total, parent, at(total, node));
    }
    return total;
  }

  /** Drops the nodes that lie under another of them: summing the rest counts recursion once. */
  withoutNested(nodes: number[]): number[] {
    const { position, size } = (this.walk ??= this.numberInWalkOrder());
    let covered = 0;
    return nodes
      .toSorted((a, b) => at(position, a) - at(position, b))
      .filter((node) => {
        if (at(position, node) < covered) return false;
        covered = at(position, node) + at(size, node);
        return true;
      });
  }

  private numberInWalkOrder(): Walk {
    const size = this.sumUp(new Uint8Array(this.size).fill(1));
    const position = new Float64Array(this.size);
    const nextFree = new Float64Array(this.size + 1);
    for (let node = 0; node < this.size; node++) {
      const slot = at(this.parent, node) + 1;
      position[node] = at(nextFree, slot);
      add(nextFree, slot, at(size, node));
      nextFree[node + 1] = at(position, node) + 1;
    }
    return { position, size };
  }
}
