import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { cleanup, configure as configureTests, fireEvent, render, screen } from "@testing-library/react";
import { MemoryRouter } from "react-router";
import { afterEach, expect, test } from "vitest";
import { App } from "./App";
import { configure, type Expense, type Output, type Result, type ToolName, tools } from "./webmcp/tools.js";

configureTests({ reactStrictMode: true, asyncUtilTimeout: 10_000 });
afterEach(cleanup);

const train: Expense = { id: 1, title: "Train", cents: 1250, category: "travel" };

/** Renders the app in front of a server that gives these replies. */
function renderApp(replies: { [Name in ToolName]?: Result<Output<Name>> }) {
  const all: typeof replies = {
    who_am_i: { success: true, data: { name: "ada" } },
    list_expenses: { success: true, data: { expenses: [train], totals: { travel: 1250 } } },
    ...replies,
  };
  configure({
    // The server's part in a page tool is to check its input, and send that back.
    fetch: async (url, { body }) =>
      Response.json(
        Object.entries(all).find(([name]) => url.endsWith(`/${name}`))?.[1] ?? {
          success: true,
          data: JSON.parse(`${body ?? 0}`),
        },
      ),
  });
  render(
    <QueryClientProvider client={new QueryClient()}>
      <MemoryRouter>
        <App />
      </MemoryRouter>
    </QueryClientProvider>,
  );
}

test("a fault is shown beside its field", async () => {
  const faults = [{ path: "title", message: "is too short" }];
  renderApp({ add_expense: { success: false, error: { code: "INVALID_INPUT", message: "", faults } } });
  fireEvent.submit(await screen.findByText("Add"));
  expect((await screen.findByRole("alert")).textContent).toBe("Title is too short");
});

test("open_expense returns once the expense is shown", async () => {
  renderApp({ get_expense: { success: true, data: train } });
  await screen.findByText("Train");
  expect(await tools.open_expense({ id: 1 }, { source: "agent" })).toMatchObject({ success: true, data: train });
  expect(screen.getByRole("heading").textContent).toBe("Train");
});
