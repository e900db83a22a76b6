import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Activity } from "react";
import { Link, useMatch, useNavigate } from "react-router";
import { Detail } from "./Detail";
import { Field, Problem, submitTo } from "./form";
import { List } from "./List";
import { usePageTool, useWrites } from "./webmcp/react.js";
import { tools, unwrap, waitForScope } from "./webmcp/tools.js";

export function App() {
  const queries = useQueryClient();
  const navigate = useNavigate();
  const openID = useMatch("/expenses/:id")?.params.id;
  const account = useQuery({ queryKey: ["account"], queryFn: () => unwrap(tools.who_am_i()) });
  const signOut = useMutation({ mutationFn: () => unwrap(tools.sign_out()) });

  // The cache follows every write, whoever makes it, and keeps nothing of the last person's.
  useWrites(({ tool }) =>
    tool === "sign_in" || tool === "sign_out" ? queries.resetQueries() : queries.invalidateQueries(),
  );

  usePageTool("open_expense", async ({ id }) => {
    const expense = await unwrap(tools.get_expense({ id })); // If this throws, the agent gets its code.
    navigate(`/expenses/${id}`);
    await waitForScope("expense", { values: { id } });
    return expense;
  });

  const name = account.data?.name;
  return (
    <>
      <header>
        <Link to="/">Expenses</Link>
        {name && (
          <button type="button" className="quiet" onClick={() => signOut.mutate()}>
            Sign out {name}
          </button>
        )}
      </header>
      <main>
        <Problem error={account.error ?? signOut.error} />
        {account.isSuccess && !name && <SignIn />}
        {name && (
          <>
            {/* The list is only hidden, so what the person has typed there outlasts an agent's open_expense. */}
            <Activity mode={openID ? "hidden" : "visible"}>
              <List />
            </Activity>
            {openID && <Detail id={Number(openID)} />}
          </>
        )}
      </main>
    </>
  );
}

function SignIn() {
  const signIn = useMutation({
    mutationFn: (form: FormData) =>
      unwrap(tools.sign_in({ name: `${form.get("name")}`, password: `${form.get("password")}` })),
  });
  return (
    <form className="card narrow" onSubmit={submitTo(signIn)}>
      <h1>Sign in</h1>
      <p className="hint">Try “ada”, with the password “expenses”.</p>
      <Field label="Name" name="name" autoComplete="username" error={signIn.error} />
      <Field label="Password" name="password" type="password" autoComplete="current-password" error={signIn.error} />
      <Problem error={signIn.error} besideFields />
      <button type="submit" disabled={signIn.isPending}>
        Sign in
      </button>
    </form>
  );
}
