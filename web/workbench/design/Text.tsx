/** The design as text. The editor is fetched only when it is first wanted. */

import { useEffect, useRef, useState } from "preact/hooks";
import { Complaint } from "../parts/fields.js";

export function Text() {
  const home = useRef<HTMLDivElement>(null);
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => {
    const closed = new AbortController();
    import("./editor.js").then(({ mount }) => closed.signal.aborted || mount(home.current!, closed.signal), () => setFailed(true));
    return () => closed.abort();
  }, []);
  if (hasFailed) return <Complaint message="The text editor could not be loaded. Check the connection, and reload: the design is kept." />;
  return <div class="editor" ref={home} />;
}
