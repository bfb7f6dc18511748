// This browser's preferences. One that forbids storage keeps them until the page is closed.

const kept = new Map();

export function recall(key) {
  try {
    return kept.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function remember(key, value) {
  kept.set(key, value);
  try {
    localStorage.setItem(key, value);
  } catch {
    // `kept` has it.
  }
}
