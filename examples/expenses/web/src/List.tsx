import { useMutation, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { Field, Problem, submitTo } from "./form";
import { categories, categoryOf, categoryOptions, dollars } from "./money";
import { tools, unwrap } from "./webmcp/tools.js";

export function List() {
  const { data, error } = useQuery({ queryKey: ["expenses"], queryFn: () => unwrap(tools.list_expenses()) });
  const add = useMutation({
    mutationFn: (form: FormData) => {
      const cents = Math.round(Number(form.get("cents")) * 100);
      return unwrap(
        tools.add_expense({ title: `${form.get("title")}`, cents, category: categoryOf(form.get("category")) }),
      );
    },
  });
  return (
    <>
      <h1>Your expenses</h1>
      <Problem error={error} />
      <dl>
        {categories.map((category) => (
          <div key={category} className={`card ${category}`}>
            <dt>{category}</dt>
            <dd>{data ? dollars(data.totals[category] ?? 0) : "…"}</dd>
          </div>
        ))}
      </dl>
      <form className="card row" onSubmit={submitTo(add)}>
        <Field label="Title" name="title" error={add.error} />
        <Field
          label="Amount"
          name="cents"
          type="number"
          min="0.01"
          max="100000"
          step="0.01"
          required
          error={add.error}
        />
        <label>
          Category<select name="category">{categoryOptions}</select>
        </label>
        <button type="submit" disabled={add.isPending}>
          Add
        </button>
        <Problem error={add.error} besideFields />
      </form>
      <ul className="card">
        {data?.expenses.map(({ id, title, category, cents }) => (
          <li key={id}>
            <Link to={`/expenses/${id}`}>{title}</Link>
            <span className={`tag ${category}`}>{category}</span>
            <b>{dollars(cents)}</b>
          </li>
        ))}
        {data?.expenses.length === 0 && <li className="hint">Nothing yet. Add an expense, or ask your agent to.</li>}
      </ul>
    </>
  );
}
