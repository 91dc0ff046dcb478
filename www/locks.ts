// Which tab may write to which piece of saved work. Web Locks need `https:` or a local address.

const PREFIX = "phiscope ";

/**
 * Resolves once this tab has the lock, which it then holds until `signal` is aborted. Rejects if that comes
 * first, or if there are no locks.
 */
export function lock(id: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const hold = () => {
      resolve();
      return signal.aborted || new Promise((release) => signal.addEventListener("abort", release));
    };
    navigator.locks.request(PREFIX + id, { signal }, hold).catch(reject);
  });
}

/** The work that some tab has open. */
export async function heldIds(): Promise<Set<string>> {
  try {
    const { held = [] } = await navigator.locks.query();
    return new Set(held.map(({ name = "" }) => name.slice(PREFIX.length)));
  } catch {
    return new Set();
  }
}
