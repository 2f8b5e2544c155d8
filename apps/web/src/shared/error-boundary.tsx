import { Component, type ReactNode } from 'react';
import { messageOf } from './http';
import { Failure } from './states';

/** How browsers, and the bundler's loader, say that a page's files did not come. */
const NOT_FETCHED = /dynamically imported module|Importing a module script|Unable to preload/;

interface Props {
  /** A new value gives the children another try. */
  resetKey: string;
  children: ReactNode;
}

/** Keeps the navigation alive when a page fails, as one does when the server was upgraded under it. */
export class ErrorBoundary extends Component<Props, { error: unknown }> {
  override state: { error: unknown } = { error: null };

  static getDerivedStateFromError(error: unknown): { error: unknown } {
    return { error };
  }

  override componentDidUpdate({ resetKey }: Props): void {
    if (this.state.error && resetKey !== this.props.resetKey) this.setState({ error: null });
  }

  override render(): ReactNode {
    const { error } = this.state;
    if (!error) return this.props.children;
    const message = messageOf(error);
    const reason = NOT_FETCHED.test(message)
      ? 'the server did not send it. Check that it is running, then try again.'
      : message;
    return <Failure error={`This page could not be shown: ${reason}`} retry={() => location.reload()} />;
  }
}
