import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";
import { Problem } from "./form";
import { categoryOf, categoryOptions, dollars } from "./money";
import { useScope } from "./webmcp/react.js";
import { type Category, type Expense, tools, unwrap } from "./webmcp/tools.js";

export function Detail({ id }: { id: number }) {
  const { data, error } = useQuery({ queryKey: ["expenses", id], queryFn: () => unwrap(tools.get_expense({ id })) });
  return (
    <>
      <Link to="/">← All expenses</Link>
      {error ? <Problem error={error} /> : data && <Card key={id} expense={data} />}
    </>
  );
}

function Card({ expense: { id, title, cents, category } }: { expense: Expense }) {
  // While this is shown, an agent has set_category and delete_expense, for this expense.
  useScope("expense", { values: { id } });
  const navigate = useNavigate();
  const move = useMutation({ mutationFn: (category: Category) => unwrap(tools.set_category({ id, category })) });
  const remove = useMutation({
    mutationFn: () => unwrap(tools.delete_expense({ id })),
    onSuccess: () => navigate("/"),
  });
  return (
    <section className={`card narrow ${category}`}>
      <h1>{title}</h1>
      <p className="amount">{dollars(cents)}</p>
      <label>
        Category
        <select value={category} onChange={(event) => move.mutate(categoryOf(event.target.value))}>
          {categoryOptions}
        </select>
      </label>
      <Problem error={move.error ?? remove.error} />
      <button type="button" className="quiet danger" onClick={() => confirm(`Delete “${title}”?`) && remove.mutate()}>
        Delete
      </button>
    </section>
  );
}
